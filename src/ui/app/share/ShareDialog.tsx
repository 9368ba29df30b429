import { Download } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { renderSVG } from 'uqr';
import { messageOf } from '../../../core/errors.ts';
import { counted, formatCount } from '../../../core/format.ts';
import { LESSON_LIST, type ViewState } from '../../../experiment/view-state.ts';
import { lengthAdvice } from '../../../formats/link/in-messages.ts';
import { type TextAttribute, textAttributes } from '../../../formats/link/private-text.ts';
import type { Viewed } from '../../../workspace/doc.ts';
import { pageAddress } from '../../../workspace/persist/address.ts';
import { download } from '../../../workspace/persist/download.ts';
import { isOwnComputer } from '../../../workspace/served.ts';
import { Button } from '../../controls/buttons.tsx';
import { CopyField } from '../../controls/CopyField.tsx';
import { Checkbox } from '../../controls/choices.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { fileToSend, textLabel } from './file-to-send.ts';
import { useLink } from './use-link.ts';
import './share-dialog.css';

const FIRST_VALUES = 2;

/** A key may be in any one trial, or at the end of a long text, so all of it can be read. */
function Values({ values }: Pick<TextAttribute, 'values'>): ReactNode {
  const [all, setAll] = useState(false);
  const rest = values.length - FIRST_VALUES;
  return (
    <div className="picked-values">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <pre tabIndex={0}>{(all ? values : values.slice(0, FIRST_VALUES)).join('\n')}</pre>
      {rest > 0 && !all && (
        <Button className="link" onClick={() => setAll(true)}>
          Show {formatCount(rest)} more
        </Button>
      )}
    </div>
  );
}

interface TextPickerProps {
  attributes: TextAttribute[];
  picked: readonly string[];
  onChange(picked: string[]): void;
}

function TextPicker({ attributes, picked, onChange }: TextPickerProps): ReactNode {
  return (
    <fieldset className="text-picker">
      <legend>Text may hold a key or a path, so it is sent only if you tick it.</legend>
      {attributes.map(({ name, values }) => (
        <div key={name}>
          <Checkbox
            label={textLabel(name)}
            checked={picked.includes(name)}
            onChange={(checked) =>
              onChange(checked ? [...picked, name] : picked.filter((other) => other !== name))
            }
          />
          <Values values={values} />
        </div>
      ))}
    </fieldset>
  );
}

/** The most that the largest QR code holds. */
const QR_BYTES = 2953;

/** Firefox refuses a longer address. */
const LONGEST_LINK = 1_000_000;

function QrCode({ text }: { text: string }): ReactNode {
  const source = useMemo(
    () => `data:image/svg+xml,${encodeURIComponent(renderSVG(text, { border: 4 }))}`,
    [text],
  );
  return <img className="qr-code" src={source} alt="QR code of the link" />;
}

type Sending = Viewed & { picked: readonly string[] };

function EmbedCode({ experiment, viewState, picked }: Sending): ReactNode {
  const embedded = useMemo((): ViewState => ({ ...viewState, embed: true }), [viewState]);
  const { link } = useLink(experiment, embedded, picked);
  if (!link) return null;
  const title = (experiment.title || 'Parzen Playground').replace(
    /[&<>"]/g,
    (sign) => `&#${sign.charCodeAt(0)};`,
  );
  const size = 'width="100%" height="960" style="border: 0" loading="lazy"';
  return (
    <CopyField
      label="Embed code"
      isMain={false}
      text={`<iframe title="${title}" ${size} src="${pageAddress()}${link.fragment}"></iframe>`}
    />
  );
}

function FileToSend({ picked, isFirst, ...viewed }: Sending & { isFirst: boolean }): ReactNode {
  const workspace = useWorkspace();
  const [{ isBusy, problem }, setState] = useState<{ isBusy?: boolean; problem?: string }>({});
  const save = async (): Promise<void> => {
    setState({ isBusy: true });
    try {
      download(viewed.experiment, 'html', (await fileToSend(workspace, viewed, picked)).html);
      setState({});
    } catch (error) {
      setState({ problem: messageOf(error) });
    }
  };
  return (
    <section>
      <h3>One file</h3>
      <div className="share-file">
        <p>The playground with this study inside it. It opens in a browser, with no network or install.</p>
        <Button className={isFirst ? 'primary' : undefined} aria-busy={isBusy} onClick={save}>
          <Download size={16} /> Download the file
        </Button>
      </div>
      <ProblemText problem={problem} />
    </section>
  );
}

function OnlyHere(): ReactNode {
  return (
    <p>
      <strong>This link will not work for anyone else.</strong> It opens on your computer, while{' '}
      <code>parzen</code> runs. The part from # on works after the address of any copy of the playground.
    </p>
  );
}

function ShareExperiment({ experiment, viewState }: Viewed): ReactNode {
  const [embedding, setEmbedding] = useState(false);
  const texts = useMemo(() => textAttributes(experiment), [experiment]);
  const [picked, setPicked] = useState<readonly string[]>([]);
  const { link, problem, checked } = useLink(experiment, viewState, picked);
  const address = link && pageAddress() + link.fragment;
  const advice = address && lengthAdvice(address.length, link.carried);
  const usable = address && address.length <= LONGEST_LINK;
  const isLocal = isOwnComputer(pageAddress());
  const file = <FileToSend experiment={experiment} viewState={viewState} picked={picked} isFirst={isLocal} />;
  return (
    <div className="share">
      <div className="share-ways">
        {isLocal && file}
        <section>
          <h3>A link</h3>
          {isLocal ? <OnlyHere /> : <p>It holds the experiment and your view. Nothing is uploaded.</p>}
          {!link && !problem && (
            <div className="stack" aria-busy="true">
              <p className="note">
                {checked === undefined
                  ? 'Making the link…'
                  : `Checking which trials the link can leave out: ${formatCount(checked)} of ${counted(experiment.trials.length, 'trial')}`}
              </p>
              <progress aria-label="Progress of the link" max={experiment.trials.length} value={checked} />
            </div>
          )}
          <ProblemText problem={problem} />
          {usable && <CopyField label="Link" text={address} atOnce isMain={!isLocal} />}
          {advice && (
            <p className="callout">{usable ? advice : `${advice} It is too long for a browser to open.`}</p>
          )}
          {usable && (
            <details open={embedding} onToggle={({ currentTarget }) => setEmbedding(currentTarget.open)}>
              <summary>Embed in a page: this view, without the editor</summary>
              {embedding && <EmbedCode experiment={experiment} viewState={viewState} picked={picked} />}
            </details>
          )}
        </section>
        {!isLocal && file}
      </div>
      {address && address.length <= QR_BYTES && <QrCode text={address} />}
      {texts.length > 0 && <TextPicker attributes={texts} picked={picked} onChange={setPicked} />}
    </div>
  );
}

/** The list of lessons shows nothing of the experiment behind it, so its link must not hold that. */
function LessonsLink(): ReactNode {
  const address = pageAddress() + LESSON_LIST;
  return (
    <div className="share">
      <section>
        <p>The link opens the list of lessons. It holds nothing of yours.</p>
        {isOwnComputer(address) && <OnlyHere />}
        <CopyField label="Link" text={address} atOnce />
      </section>
      <QrCode text={address} />
    </div>
  );
}

export default function ShareDialog({ onClose }: { onClose(): void }): ReactNode {
  // As it was when Share was pressed, even if a run goes on behind the dialog.
  const [{ experiment, viewState }] = useState<Viewed>(useWorkspace().doc.getState);
  const isList = viewState.view === 'lessons' && !viewState.lesson;
  return (
    <Dialog title="Share" onClose={onClose}>
      {isList ? <LessonsLink /> : <ShareExperiment experiment={experiment} viewState={viewState} />}
    </Dialog>
  );
}
