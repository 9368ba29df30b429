import { type ReactNode, useCallback, useRef } from 'react';
import { useStore } from 'zustand';
import { InputError } from '../../../core/errors.ts';
import { counted } from '../../../core/format.ts';
import { sizeAndBest } from '../../../formats/optuna/study-list.ts';
import {
  compareOpen,
  comparingOf,
  include,
  includeServed,
  isOpenIncluded,
  servedKey,
} from '../../../workspace/comparing.ts';
import { askForStudies } from '../../../workspace/following.ts';
import { type Entry, listEntries, load } from '../../../workspace/persist/database.ts';
import { openSaved } from '../../../workspace/persist/saved.ts';
import { hasSaving } from '../../../workspace/persist/saving.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { FileInput } from '../../controls/Field.tsx';
import { useDoc, useExperiment, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import { compareFiles } from './from-files.ts';
import '../open/study-list.css';

interface Offer {
  key: string;
  name: string;
  facts: string;
  add(): unknown;
}

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function savedOffer(workspace: Workspace, { id, plan, version, trialCount, best, savedAt }: Entry): Offer {
  const title = plan.title || 'Untitled experiment';
  const name = version ? `${title}, before ${version.before}` : title;
  const read = async () => {
    const loaded = await load(id);
    if (!loaded) throw new InputError('it has been deleted in another tab.');
    return { ...loaded.experiment, title: name };
  };
  return {
    key: id,
    name,
    facts: `${sizeAndBest({ name, trials: trialCount, best })} · ${WHEN.format(savedAt)}`,
    add: () =>
      include(workspace, read, {
        keys: [`saved ${id}`],
        source: WHEN.format(savedAt),
        open: () => hasSaving(workspace) && openSaved(workspace, id),
      }),
  };
}

/** Everything that can be added to a comparison. */
export function Sources({ onAdd }: { onAdd?(): void }): ReactNode {
  const workspace = useWorkspace();
  const picker = useRef<HTMLInputElement>(null);
  const { included, storages } = useStore(comparingOf(workspace));
  const { source = 'the storage', mayChoose } = useStore(workspace.following);
  const [id, experiment] = [useDoc((doc) => doc.id), useExperiment()];
  const { data: served = [] } = useLatest(mayChoose ? askForStudies : undefined);
  const { data: saved = [], stale } = useLatest(
    useCallback(async () => (hasSaving(workspace) ? workspace.saving.saveNow().then(listEntries) : []), []),
  );
  const isIn = (key: string): boolean => included.some(({ keys }) => keys.includes(key));
  const openEntry = workspace.saving?.bindings.get(id)?.entry;
  const { title, trials } = experiment;
  const current: Offer = {
    key: id,
    name: title || 'Untitled study',
    facts: counted(trials.length, 'trial'),
    add: () => compareOpen(workspace),
  };
  const sections: [title: string, offers: Offer[]][] = [
    ['Open now', trials.length > 0 && !isOpenIncluded(included, { id, experiment }) ? [current] : []],
    [
      `In ${source}`,
      served
        .filter(({ name, trials }) => trials > 0 && !isIn(servedKey(name)))
        .map((study) => ({
          key: study.name,
          name: study.name,
          facts: sizeAndBest(study),
          add: () => includeServed(workspace, [study.name]),
        })),
    ],
    ...storages.map((storage): [string, Offer[]] => [
      `In ${storage.name}`,
      storage.studies
        .filter(({ trials }) => trials > 0)
        .filter(
          ({ name }) => !included.some(({ study }) => study.name === name && study.source === storage.name),
        )
        .map((study) => ({
          key: study.name,
          name: study.name,
          facts: sizeAndBest(study),
          add: () => storage.add([study.name]),
        })),
    ]),
    [
      'Saved in this browser',
      saved
        .filter((entry) => entry.trialCount > 0 && entry.id !== openEntry && !isIn(`saved ${entry.id}`))
        .map((entry) => savedOffer(workspace, entry)),
    ],
  ];
  const adding = (add: () => unknown): void => {
    onAdd?.();
    add();
  };
  return (
    <div className="compare-sources" aria-busy={stale}>
      <div className="row">
        <Button className="primary" onClick={() => picker.current?.click()}>
          Choose files
        </Button>
        <p className="note">or drop them on the page. They stay on this machine.</p>
        <FileInput ref={picker} multiple onFiles={(files) => adding(() => compareFiles(workspace, files))} />
      </div>
      {sections
        .filter(([, offers]) => offers.length > 0)
        .map(([heading, offers]) => (
          <section key={heading} aria-label={heading}>
            <h3 className="eyebrow">{heading}</h3>
            <ul className="bare-list study-list">
              {offers.map(({ key, name, facts, add }) => (
                <li key={key}>
                  <Button className="study-choice" onClick={() => adding(add)}>
                    <span>{name}</span> <span className="note">{facts}</span>
                  </Button>
                </li>
              ))}
            </ul>
          </section>
        ))}
    </div>
  );
}
