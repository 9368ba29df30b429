import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Race } from '../../../analysis/race/race.ts';
import { laneStyles } from '../../../drawing/figures/race/styles.ts';
import { MAX_ENTRANTS, parseRaceSetup, type RaceSetup } from '../../../experiment/race-setup.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { edit } from '../../../workspace/edit.ts';
import { inPageWords } from '../../../workspace/page-words.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { NumberField } from '../../controls/NumberField.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { usePalette } from '../../plot/Plot.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { EntrantEditor } from './EntrantEditor.tsx';
import { withEntrantChanged, withNewEntrant } from './setup-edits.ts';

/** Goes through `edit`, so that it can be undone. */
function store(workspace: Workspace, race: RaceSetup | undefined): Objection {
  return edit(workspace, (experiment) => experiment, { viewState: { race } });
}

export function SetupPanel({ setup, race }: { setup: RaceSetup; race: Race | undefined }): ReactNode {
  const workspace = useWorkspace();
  const { entrants, seeds } = setup;
  const styles = laneStyles(race?.lanes ?? [], usePalette());
  const change = (part: Partial<RaceSetup>): Objection => {
    try {
      return store(workspace, parseRaceSetup({ ...setup, ...part }));
    } catch (error) {
      return inPageWords(error);
    }
  };
  return (
    <Panel
      title="Entrants"
      className="race-setup"
      actions={
        <button type="button" className="small quiet" onClick={() => store(workspace, undefined)}>
          Reset
        </button>
      }
    >
      <p className="note">
        One seed proves nothing. Each entrant runs the experiment's steps from the start, with the same number
        of trials, on the same seeds.
      </p>
      <div>
        {entrants.map((entrant, index) => (
          <EntrantEditor
            key={index}
            entrant={entrant}
            style={styles.at(index)}
            onChange={(part) => change({ entrants: withEntrantChanged(entrants, index, part) })}
            onRemove={
              entrants.length > 1 ? () => change({ entrants: entrants.toSpliced(index, 1) }) : undefined
            }
          />
        ))}
      </div>
      <div className="fields">
        <NumberField label="Seeds" value={seeds} onChange={(value) => change({ seeds: value })} />
        <button
          type="button"
          disabled={entrants.length >= MAX_ENTRANTS}
          onClick={() => change({ entrants: withNewEntrant(entrants) })}
        >
          <Plus size={14} /> Add an entrant
        </button>
      </div>
    </Panel>
  );
}
