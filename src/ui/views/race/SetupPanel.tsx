import { ChevronDown, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { epochsPerTrial } from '../../../analysis/race/budgets.ts';
import { entrantPruner } from '../../../analysis/race/entrants.ts';
import type { Race } from '../../../analysis/race/race.ts';
import { PRUNERS, type PrunerKind } from '../../../core/pruners/registry.ts';
import { SAMPLER_DEFAULTS, type SamplerKind } from '../../../core/samplers/options.ts';
import { type LaneStyle, laneStyles } from '../../../drawing/figures/race/styles.ts';
import {
  type Entrant,
  MAX_ENTRANTS,
  parseRaceSetup,
  type RaceSetup,
} from '../../../experiment/race-setup.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { edit } from '../../../workspace/edit.ts';
import { inPageWords } from '../../../workspace/page-words.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { type Option, Select } from '../../controls/choices.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { NumberField, TextField } from '../../controls/TextField.tsx';
import {
  PRUNER_OPTIONS,
  SAMPLER_OPTIONS,
  SamplerSettings,
  SettingFields,
} from '../../panels/editors/SamplerEditor.tsx';
import { usePalette } from '../../plot/Plot.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { withEntrantChanged, withNewEntrant } from './setup-edits.ts';

const KINDS: Option<SamplerKind | 'planned'>[] = [
  { value: 'planned', label: 'As each step has it' },
  ...SAMPLER_OPTIONS,
];

const PRUNINGS: Option<PrunerKind | 'none' | 'planned'>[] = [
  { value: 'planned', label: 'As planned' },
  { value: 'none', label: 'None' },
  ...PRUNER_OPTIONS,
];

const EQUALS: Option<NonNullable<RaceSetup['equal']>>[] = [
  { value: 'trials', label: 'Equal trials' },
  { value: 'epochs', label: 'Equal epochs' },
];

const useHasEpochs = (): boolean => useDoc(({ experiment }) => epochsPerTrial(experiment) !== undefined);

const HISTORIES: Option<NonNullable<Entrant['history']> | 'planned'>[] = [
  { value: 'planned', label: 'As planned' },
  { value: 'all', label: 'Keep' },
  { value: 'step', label: 'Forget' },
];

const BOUNDS: Option<'planned' | 'widen' | 'fixed'>[] = [
  { value: 'planned', label: 'As planned' },
  { value: 'widen', label: 'Widen' },
  { value: 'fixed', label: 'Fixed' },
];

interface EntrantEditorProps {
  entrant: Entrant;
  style: LaneStyle | undefined;
  onChange(change: Partial<Entrant>): Objection;
  /** Absent for the only entrant. */
  onRemove?(): void;
}

function EntrantEditor({ entrant, style, onChange, onRemove }: EntrantEditorProps): ReactNode {
  const { name, sampler, pruner, history, widen } = entrant;
  const hasEpochs = useHasEpochs();
  return (
    <fieldset className="entrant" aria-label={name}>
      <details>
        <summary>
          <span style={{ color: style?.colour }} aria-hidden="true">
            {style?.glyph}
          </span>{' '}
          {name} <ChevronDown size={14} aria-hidden />
        </summary>
        <div className="stack">
          <div className="fields">
            <Select
              label="Sampler"
              value={sampler?.kind ?? 'planned'}
              options={KINDS}
              onChange={(kind) =>
                onChange({ sampler: kind === 'planned' ? undefined : SAMPLER_DEFAULTS[kind] })
              }
            />
            <Select
              label="History at each step"
              hint="Whether a step may learn from the trials of earlier steps"
              value={history ?? 'planned'}
              options={HISTORIES}
              onChange={(kept) => onChange({ history: kept === 'planned' ? undefined : kept })}
            />
            <Select
              label="Bounds"
              hint="Whether a bound moves when the search presses on it"
              value={widen === undefined ? 'planned' : widen ? 'widen' : 'fixed'}
              options={BOUNDS}
              onChange={(bounds) =>
                onChange({ widen: bounds === 'planned' ? undefined : bounds === 'widen' })
              }
            />
          </div>
          {sampler && (
            <SamplerSettings sampler={sampler} onChange={(tuned) => onChange({ sampler: tuned })} />
          )}
          {(hasEpochs || pruner) && (
            <Select
              label="Pruner"
              value={pruner?.kind ?? 'planned'}
              options={PRUNINGS}
              onChange={(kind) => onChange({ pruner: kind === 'planned' ? undefined : entrantPruner(kind) })}
            />
          )}
          {pruner && pruner.kind !== 'none' && (
            <SettingFields
              definition={PRUNERS[pruner.kind]}
              options={pruner}
              onChange={(tuned) => onChange({ pruner: tuned })}
            />
          )}
          <TextField
            label="Name"
            value={name}
            onChange={(text) => (text.trim() === name ? undefined : onChange({ name: text.trim() }))}
          />
        </div>
      </details>
      <IconButton icon={X} label={`Remove ${name}`} disabled={!onRemove} onClick={onRemove} />
    </fieldset>
  );
}

/** Goes through `edit`, so that it can be undone. */
function saveSetup(workspace: Workspace, race: RaceSetup | undefined): Objection {
  return edit(workspace, (experiment) => experiment, { viewState: { race } });
}

export function SetupPanel({ setup, race }: { setup: RaceSetup; race: Race | undefined }): ReactNode {
  const workspace = useWorkspace();
  const { entrants, seeds, epochs } = setup;
  const hasEpochs = useHasEpochs();
  const equal = setup.equal ?? (race?.epochs || epochs ? 'epochs' : 'trials');
  const styles = laneStyles(race?.lanes ?? [], usePalette());
  const change = (part: Partial<RaceSetup>): Objection => {
    try {
      return saveSetup(workspace, parseRaceSetup({ ...setup, ...part }));
    } catch (error) {
      return inPageWords(error);
    }
  };
  return (
    <Panel
      title="Entrants"
      actions={
        <Button className="small quiet" onClick={() => saveSetup(workspace, undefined)}>
          Reset
        </Button>
      }
    >
      <p className="note">
        One seed proves nothing. Each entrant runs the experiment's steps from the start, with the same number
        of {equal}, on the same seeds.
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
      {(hasEpochs || equal === 'epochs') && (
        <div className="fields">
          <Select
            label="Each entrant gets"
            hint="With equal epochs, what a pruner saves goes into more trials"
            value={equal}
            options={EQUALS}
            onChange={(chosen) => change({ equal: chosen })}
          />
          {equal === 'epochs' && (
            <NumberField
              label="Epochs"
              value={epochs ?? race?.epochs?.at(-1)}
              onChange={(value) => change({ epochs: value })}
              onClear={() => change({ equal, epochs: undefined })}
            />
          )}
        </div>
      )}
      <div className="fields">
        <NumberField label="Seeds" value={seeds} onChange={(value) => change({ seeds: value })} />
        <Button
          disabled={entrants.length >= MAX_ENTRANTS}
          onClick={() => change({ entrants: withNewEntrant(entrants) })}
        >
          <Plus size={14} /> Add an entrant
        </Button>
      </div>
    </Panel>
  );
}
