import { Download } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { renderSVG } from 'uqr';
import { counted, formatCount } from '../../../core/format.ts';
import { LESSON_LIST, type ViewState } from '../../../experiment/view-state.ts';
import { lengthAdvice } from '../../../formats/link/in-messages.ts';
import {
  FAILURE_REASONS,
  IMPORT_NOTES,
  type TextAttribute,
  textAttributes,
} from '../../../formats/link/private-text.ts';
import type { Viewed } from '../../../workspace/doc.ts';
import { pageAddress } from '../../../workspace/persist/address.ts';
import { downloadExperiment } from '../../../workspace/persist/download.ts';
import { isOwnComputer } from '../../../workspace/served.ts';
import { Button } from '../../controls/buttons.tsx';
import { CopyField } from '../../controls/CopyField.tsx';
import { Checkbox } from '../../controls/choices.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { useLink } from './use-link.ts';

const FIRST_VALUES = 2;

const LABELS = new Map([
  [FAILURE_REASONS, 'Why trials failed'],
  [IMPORT_NOTES, 'The notes of the import'],
]);

/** A key may be in any one trial, or at the end of a long text, so all of it can be read. */
function Values({ values }: Pick<TextAttribute, 'values'>): ReactNode {
  const [all, setAll] = useState(false);
  const rest = values.length - FIRST_VALUES;
  return (
    <div className="picked-values">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <pre tabIndex={0}>{(all ? values : values.slice(0, FIRST_VALUES)).join('\n')}</pre>
      {rest > 0 && !all && (
        <Button className="small" onClick={() => setAll(true)}>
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
      <legend>Text stays out of the link unless you tick it, since it may hold a key or a path.</legend>
      {attributes.map(({ name, values }) => (
        <div key={name}>
          <Checkbox
            label={LABELS.get(name) ?? name}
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

function EmbedCode({ experiment, viewState, picked }: Viewed & { picked: readonly string[] }): ReactNode {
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
      text={`<iframe title="${title}" ${size} src="${pageAddress()}${link.fragment}"></iframe>`}
    />
  );
}

function ExperimentLink({ experiment, viewState }: Viewed): ReactNode {
  const [embedding, setEmbedding] = useState(false);
  const texts = useMemo(() => textAttributes(experiment), [experiment]);
  const [picked, setPicked] = useState<readonly string[]>([]);
  const { link, problem, checked } = useLink(experiment, viewState, picked);
  const address = link && pageAddress() + link.fragment;
  const advice = address && lengthAdvice(address.length, link.carried);
  const usable = address && address.length <= LONGEST_LINK;
  return (
    <>
      {texts.length > 0 && <TextPicker attributes={texts} picked={picked} onChange={setPicked} />}
      {!link && !problem && (
        <div className="stack" aria-busy="true">
          <p>
            {checked === undefined
              ? 'Making the link…'
              : `Checking which trials the link can leave out: ${formatCount(checked)} of ${counted(experiment.trials.length, 'trial')}`}
          </p>
          <progress aria-label="Progress of the link" max={experiment.trials.length} value={checked} />
        </div>
      )}
      <ProblemText problem={problem} />
      {usable && (
        <>
          <p>
            The link holds {link.leftOut.length > 0 ? 'the rest of the' : 'the whole'} experiment and where
            you are looking. Nothing is uploaded.
          </p>
          <CopyField label="Link" text={address} atOnce />
        </>
      )}
      {advice && (
        <p className="callout">{usable ? advice : `${advice} It is too long for a browser to open.`}</p>
      )}
      {(advice || problem || checked !== undefined) && (
        <Button onClick={() => downloadExperiment(experiment)}>
          <Download size={16} /> Download the file instead{texts.length > 0 && ', with all of its text'}
        </Button>
      )}
      {usable && isOwnComputer() && (
        <p className="note">
          This page is served from your own computer, so the link opens only where <code>parzen</code> is
          running. The part from # on works after the address of any copy of the playground.
        </p>
      )}
      {address && address.length <= QR_BYTES && <QrCode text={address} />}
      {usable && (
        <details open={embedding} onToggle={({ currentTarget }) => setEmbedding(currentTarget.open)}>
          <summary>Embed in a page: this view, without the editor</summary>
          {embedding && <EmbedCode experiment={experiment} viewState={viewState} picked={picked} />}
        </details>
      )}
    </>
  );
}

/** The list of lessons shows nothing of the experiment behind it, so its link must not hold that. */
function LessonsLink(): ReactNode {
  const address = pageAddress() + LESSON_LIST;
  return (
    <>
      <p>The link opens the list of lessons. It holds nothing of yours.</p>
      <CopyField label="Link" text={address} atOnce />
      <QrCode text={address} />
    </>
  );
}

export default function ShareDialog({ onClose }: { onClose(): void }): ReactNode {
  // As it was when Share was pressed, even if a run goes on behind the dialog.
  const [{ experiment, viewState }] = useState<Viewed>(useWorkspace().doc.getState);
  const isList = viewState.view === 'lessons' && !viewState.lesson;
  return (
    <Dialog title="Share" onClose={onClose}>
      {isList ? <LessonsLink /> : <ExperimentLink experiment={experiment} viewState={viewState} />}
    </Dialog>
  );
}
