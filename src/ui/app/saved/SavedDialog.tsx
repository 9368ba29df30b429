import { ArchiveRestore, type LucideIcon, Pencil, Trash2 } from 'lucide-react';
import { type FormEvent, type ReactNode, useCallback, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/errors.ts';
import { counted, formatNumber, listed } from '../../../core/format.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { notify } from '../../../workspace/notices.ts';
import { type Entry, listEntries } from '../../../workspace/persist/database.ts';
import { deleteSaved, openSaved, renameSaved, restoreVersion } from '../../../workspace/persist/saved.ts';
import type { SavedWorkspace } from '../../../workspace/persist/saving.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { useDoc } from '../../state/hooks.ts';
import { differencesOf } from './differences.ts';
import './saved.css';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const FIRST_VERSIONS = 8;

const focus = (element: HTMLElement | null): void => element?.focus();

function titleOf({ plan, version, copyOf }: Entry): string {
  if (version) return `Before ${version.before}`;
  return (plan.title || 'Untitled experiment') + (copyOf ? ' (copy from a second tab)' : '');
}

interface RowProps {
  workspace: SavedWorkspace;
  entry: Entry;
  /** What sets it apart from the others of its name. */
  differences: string[];
  /** What goes with it, if it is deleted. */
  versions?: number;
  /** Does something to storage, and then lists it again or closes the dialog. */
  act(action: Promise<unknown>, then?: 'close'): void;
}

async function openEntry(workspace: SavedWorkspace, entry: Entry): Promise<void> {
  const { id, version } = entry;
  await openSaved(workspace, id);
  if (!version) return;
  const restore = (): void =>
    void restoreVersion(workspace, id, version.of).catch((error) =>
      notify(workspace, messageOf(error), { tone: 'error' }),
    );
  notify(workspace, `This is the version from before ${version.before}. Changing it saves a copy.`, {
    tone: 'warning',
    action: { label: 'Restore it', run: restore },
  });
}

function SavedRow({ workspace, entry, differences, versions = 0, act }: RowProps): ReactNode {
  const [mode, setMode] = useState<'rename' | 'delete'>();
  const { id, version } = entry;
  const isOpen = useDoc((doc) => workspace.saving.bindings.get(doc.id)?.entry === id);
  const title = titleOf(entry);
  const rename = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get('title')).trim();
    act(renameSaved(workspace, id, typed || undefined));
    setMode(undefined);
  };
  const cancel = (
    <Button ref={mode === 'delete' ? focus : undefined} onClick={() => setMode(undefined)}>
      Cancel
    </Button>
  );
  if (mode === 'rename') {
    return (
      <form className="saved-row" onSubmit={rename}>
        <input type="text" name="title" aria-label="Title" defaultValue={entry.plan.title} ref={focus} />
        <button type="submit" className="primary">
          Rename
        </button>
        {cancel}
      </form>
    );
  }
  if (mode === 'delete') {
    return (
      <div className="saved-row">
        <p>
          Delete “{title}”{versions > 0 && ` and its ${counted(versions, 'earlier version')}`} for good?
        </p>
        <Button className="primary" onClick={() => act(deleteSaved(workspace, id))}>
          Delete
        </Button>
        {cancel}
      </div>
    );
  }
  const facts = [
    isOpen && 'open now',
    counted(entry.trialCount, 'trial'),
    entry.best && `best ${entry.best.map((value) => formatNumber(value)).join(', ')}`,
    counted(entry.plan.steps.length, 'step'),
    listed(parameterNames(entry.plan), 3),
    WHEN.format(entry.savedAt),
  ];
  const button = (icon: LucideIcon, verb: string, run: () => void): ReactNode => (
    <IconButton icon={icon} label={`${verb} ${title}`} onClick={run} />
  );
  return (
    <div className="saved-row">
      <Button
        className={version ? 'saved-version' : 'saved-open'}
        onClick={() => act(openEntry(workspace, entry), 'close')}
      >
        <span className="saved-title">{title}</span>
        {differences.length > 0 && <span className="saved-differences">{listed(differences, 3)}</span>}
        <span className="note">{facts.filter(Boolean).join(' · ')}</span>
      </Button>
      {version
        ? button(ArchiveRestore, 'Restore', () => act(restoreVersion(workspace, id, version.of), 'close'))
        : button(Pencil, 'Rename', () => setMode('rename'))}
      {button(Trash2, 'Delete', () => setMode('delete'))}
    </div>
  );
}

function Versions({
  versions,
  ...row
}: Pick<RowProps, 'workspace' | 'act'> & { versions: Entry[] }): ReactNode {
  const [most, setMost] = useState(FIRST_VERSIONS);
  return (
    <details className="saved-versions">
      <summary>{counted(versions.length, 'earlier version')}</summary>
      {versions.slice(0, most).map((entry) => (
        <SavedRow
          key={entry.id}
          entry={entry}
          differences={differencesOf(
            entry,
            versions.filter((other) => titleOf(other) === titleOf(entry)),
          )}
          {...row}
        />
      ))}
      {versions.length > most && (
        <Button className="small quiet" onClick={() => setMost(Infinity)}>
          Show all {versions.length}
        </Button>
      )}
    </details>
  );
}

export default function SavedDialog({
  workspace,
  onClose,
}: {
  workspace: SavedWorkspace;
  onClose(): void;
}): ReactNode {
  const [entries, setEntries] = useState<Entry[]>();
  const [problem, setProblem] = useState<string>();
  const notSaving = useStore(workspace.saving.status, (status) => status.problem);
  const relist = useCallback((action: Promise<unknown>): void => {
    setProblem(undefined);
    action.then(listEntries).then(setEntries, (error) => setProblem(messageOf(error)));
  }, []);
  useEffect(() => relist(workspace.saving.saveNow()), [relist, workspace]);
  const act: RowProps['act'] = (action, then) => relist(then ? action.then(onClose) : action);
  return (
    <Dialog title="Saved experiments" onClose={onClose}>
      <p className="note">
        An experiment is saved in this browser as soon as you change it, and whatever an edit sets aside is
        kept as a version. Clearing the browser's data deletes them, so export what you cannot afford to lose.
      </p>
      <ProblemText problem={entries ? (problem ?? notSaving) : (notSaving ?? problem)} />
      {entries?.length === 0 && <p>Nothing is saved yet.</p>}
      <ul className="bare-list saved-list" aria-busy={!entries && !problem}>
        {entries
          ?.filter(({ version }) => !version)
          .map((entry) => {
            const versions = entries.filter(({ version }) => version?.of === entry.id);
            const namesakes = entries.filter(
              ({ version, plan }) => !version && plan.title === entry.plan.title,
            );
            return (
              <li key={entry.id}>
                <SavedRow
                  entry={entry}
                  differences={differencesOf(entry, namesakes)}
                  versions={versions.length}
                  workspace={workspace}
                  act={act}
                />
                {versions.length > 0 && <Versions versions={versions} workspace={workspace} act={act} />}
              </li>
            );
          })}
      </ul>
    </Dialog>
  );
}
