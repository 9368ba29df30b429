import { type ReactNode, useCallback, useMemo } from 'react';
import { PRUNERS, type PrunerOptions } from '../../../core/pruners/registry.ts';
import { parseWith } from '../../../core/schema/refusal.ts';
import { prunerSchema } from '../../../core/schema/step.ts';
import { isSame } from '../../../experiment/compare.ts';
import { editStepAt, hasOutsideResults } from '../../../experiment/edits.ts';
import { restartStep } from '../../../experiment/range-edits.ts';
import { pruningFigure } from '../../../explain/pruning/figure.ts';
import type { PruningScene } from '../../../explain/pruning/scene.ts';
import { prunerTitle, pruningHeadline, pruningSentence, replayNote } from '../../../explain/pruning/words.ts';
import { prunerCall } from '../../../formats/python/samplers.ts';
import { cursorOf, type Objection } from '../../../workspace/documents.ts';
import { tryEdit } from '../../../workspace/edit.ts';
import { inPageWords } from '../../../workspace/page-words.ts';
import { Button } from '../../controls/buttons.tsx';
import { Code } from '../../controls/CopyField.tsx';
import { Select } from '../../controls/choices.tsx';
import { Explained } from '../../controls/Explained.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { Plot, usePalette } from '../../plot/Plot.tsx';
import { useDoc, useExperiment, useViewState, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import { afresh } from '../actions.ts';
import { type Shown, useAwaitingReplay } from '../decision-context.tsx';
import { PRUNER_OPTIONS, SettingFields } from '../editors/SamplerEditor.tsx';
import { StageFrame } from '../parameter/Stage.tsx';
import { RungHandles } from './RungHandles.tsx';
import './pruning.css';

const CHOICES = [{ value: 'recorded', label: 'As it ran' } as const, ...PRUNER_OPTIONS];

interface ReplayProps {
  pruner?: PrunerOptions;
  onChange(pruner: PrunerOptions | undefined): void;
}

function ReplaySettings({ pruner, onChange }: ReplayProps): ReactNode {
  const [replayed] = useViewState('prunerIf');
  const change = (typed: PrunerOptions): Objection => {
    try {
      onChange(parseWith(prunerSchema, typed));
      return undefined;
    } catch (error) {
      return inPageWords(error);
    }
  };
  return (
    <>
      <Select
        label="Replay a pruner on these curves"
        value={replayed?.kind ?? 'recorded'}
        options={CHOICES}
        onChange={(kind) => onChange(kind === 'recorded' ? undefined : PRUNERS[kind].defaults)}
      />
      {pruner && <SettingFields definition={PRUNERS[pruner.kind]} options={pruner} onChange={change} />}
      {pruner && <Code label="Pruner for Optuna" text={`pruner=${prunerCall(pruner)}`} />}
    </>
  );
}

/** Only a run can tell what the curves that were cut short would have come to. */
function ReplayTools({ step, pruner, onChange }: ReplayProps & { step: number }): ReactNode {
  const workspace = useWorkspace();
  const canRun = useDoc(({ experiment }) => !hasOutsideResults(experiment));
  const [embed] = useViewState('embed');
  const keep = (): void =>
    tryEdit(
      workspace,
      (experiment) => editStepAt(experiment, experiment.trials.length, (planned) => ({ ...planned, pruner })),
      {
        says: () => 'New trials will have this pruner. The recorded ones stay as they are.',
      },
    );
  const options = afresh(`starting step ${step + 1} again`);
  const runAgain = (): void =>
    tryEdit(workspace, (experiment) => restartStep(experiment, step, (planned) => ({ ...planned, pruner })), {
      ...options,
      viewState: { ...options.viewState, prunerIf: undefined },
    });
  return (
    <>
      {!embed &&
        (canRun ? (
          <Button onClick={runAgain}>Run again like this</Button>
        ) : (
          <Button onClick={keep}>Use for new trials</Button>
        ))}
      <Button className="quiet" onClick={() => onChange(undefined)}>
        As it ran
      </Button>
    </>
  );
}

/** The pruner's decision on the selected trial, and what other settings would do to the same curves. */
export default function PruningPanel(): ReactNode {
  const workspace = useWorkspace();
  const palette = usePalette();
  const experiment = useExperiment();
  const cursor = useDoc(cursorOf);
  const isExplore = useDoc(({ viewState }) => viewState.view === 'explore');
  const [replayed, setReplayed] = useViewState('prunerIf');
  const ask = useCallback(
    async (): Promise<Shown<PruningScene | undefined>> => ({
      experiment,
      scene: await workspace.workers.analysis.about(experiment, (api) =>
        api.pruningScene({ cursor, pruner: replayed }),
      ),
    }),
    [experiment, cursor, replayed],
  );
  const { data, error, stale } = useLatest(useAwaitingReplay() ? undefined : ask);
  const shown = useMemo(() => data?.scene && { study: data.experiment, scene: data.scene }, [data]);
  const figure = useMemo(() => shown && pruningFigure(shown.study, shown.scene, palette), [shown, palette]);
  const own = shown?.study.steps[shown.scene.step].pruner;
  const pruner = replayed ?? own;
  const replay = (changed: PrunerOptions | undefined): void =>
    setReplayed(isSame(changed, own) ? undefined : changed);
  const isSummary = shown?.scene.isReplay && shown.scene.number >= shown.study.trials.length;
  const waiting = data ? 'No trial of this step has reported on its way' : 'Working it out…';
  const hint = pruner
    ? 'Drag a handle to see who would survive.'
    : 'To try a pruner on these curves, open View.';

  return (
    <StageFrame
      className="pruning-panel"
      label="Pruning"
      headline={shown ? pruningHeadline(shown.study, shown.scene) : waiting}
      subtitle={
        shown && (
          <span>
            {prunerTitle(shown.scene)}
            {shown.scene.isReplay && ', replayed'}
          </span>
        )
      }
      tools={
        shown && isExplore && replayed ? (
          <ReplayTools step={shown.scene.step} pruner={replayed} onChange={replay} />
        ) : (
          shown &&
          isExplore && (
            <p className="note">
              {hint} <span className="pruning-more">Click a curve to see why it stopped.</span>
            </p>
          )
        )
      }
      view={
        <>
          {isExplore && <ReplaySettings pruner={pruner} onChange={replay} />}
          <p className="note caption">{figure?.caption}</p>
        </>
      }
    >
      <ProblemText problem={error} />
      <div className="plot-holder" aria-busy={stale}>
        {(shown || !data) && (
          <Plot name="rungs" figure={figure} main glides={false} withoutSave>
            {shown && pruner && <RungHandles scene={shown.scene} pruner={pruner} onChange={replay} />}
          </Plot>
        )}
      </div>
      <p className="pruning-why" aria-live="polite">
        {shown && (
          <Explained text={isSummary ? replayNote(shown.scene) : pruningSentence(shown.study, shown.scene)} />
        )}
      </p>
    </StageFrame>
  );
}
