import type { PlotDatum } from 'plotly.js';
import { type ComponentType, type ReactNode, useCallback, useEffect, useMemo } from 'react';
import { withFixes } from '../../../../analysis/findings/apply.ts';
import { FINDING_TITLES, nothingFound } from '../../../../analysis/findings/finding.ts';
import { SAMPLERS } from '../../../../core/samplers/registry.ts';
import { evidenceFigure } from '../../../../drawing/figures/trials/slice.ts';
import { inLittle } from '../../../../drawing/plot/figure.ts';
import { pictureFacts } from '../../../../lessons/facts/picture-facts.ts';
import { pictureFigure } from '../../../../lessons/figures/picture.ts';
import type { Picture } from '../../../../lessons/pictures/pictures.ts';
import type { PanelName } from '../../../../lessons/schema.ts';
import type { Setting } from '../../../../lessons/work.ts';
import { tryEdit } from '../../../../workspace/edit.ts';
import { Button } from '../../../controls/buttons.tsx';
import { ProblemText } from '../../../controls/Field.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { Legend, Plot, usePalette } from '../../../plot/Plot.tsx';
import { useRunning, useViewState, useWorkspace } from '../../../state/hooks.ts';
import { type Answer, useLatest } from '../../../state/use-latest.ts';
import { useLayout } from '../../../state/use-layout.ts';
import { type GameProps, useSetting } from '../use-progress.ts';

/** A panel's pictures, with the setting that they were worked out from. Their facts are handed up. */
function usePictures(
  name: PanelName,
  { stage, report }: GameProps,
): Answer<{ pictures: Picture[]; setting: Setting }> {
  const workspace = useWorkspace();
  const setting = useSetting();
  const running = useRunning();
  const ask = useCallback(async () => {
    const { experiment, view } = setting;
    const pictures = await workspace.workers.lessons.about(experiment, (api) =>
      api.pictures(name, stage, view),
    );
    return { setting, pictures };
  }, [name, stage, setting]);
  const answer = useLatest(running ? undefined : ask);
  const { data } = answer;
  useEffect(
    () => data && report(pictureFacts(data.pictures, data.setting.experiment.directions)),
    [data, report],
  );
  return answer;
}

/** The height of each line of the tree, whose labels would collide in less. */
const LINE_REMS = 4;

export function picturePanel(name: PanelName, title: string): ComponentType<GameProps> {
  return function PicturePanel(props): ReactNode {
    const { data, error, stale } = usePictures(name, props);
    const palette = usePalette();
    const { stage } = props;
    const [, setParameter] = useViewState('parameter');
    // Only the tree has names to pick.
    const pick = ({ customdata }: PlotDatum): void => {
      if (typeof customdata === 'string') setParameter(customdata);
    };
    const isNarrow = useLayout() === 'phone' && name === 'versus';
    const figures = useMemo(
      () =>
        data?.pictures
          .map((picture) => pictureFigure(picture, stage, data.setting, palette))
          .map((figure) => (isNarrow ? inLittle(figure) : figure)),
      [data, stage, palette, isNarrow],
    );
    return (
      <Panel className={`picture-panel ${name}-picture`} title={title}>
        <ProblemText problem={error} />
        {!data && !error && <p className="note">Working it out…</p>}
        <div className="lesson-pictures" aria-busy={stale}>
          {figures?.map((figure, at) => {
            const picture = data?.pictures[at];
            // Of two models, each is named.
            const model = picture?.kind === 'densities' ? picture.scene.sampler.kind : undefined;
            return (
              <div key={model ?? name} className="lesson-side">
                {model && <h3>{SAMPLERS[model].name}</h3>}
                <Plot
                  name={model ? `${name}-${model}` : name}
                  figure={figure}
                  height={
                    name === 'tree' ? `${LINE_REMS * (figure.layout.annotations?.length ?? 1)}rem` : undefined
                  }
                  main={props.main}
                  withoutSave={isNarrow}
                  onPick={pick}
                />
                {Number(figure.legend?.length) > 1 && <Legend entries={figure.legend} />}
              </div>
            );
          })}
        </div>
      </Panel>
    );
  };
}

/** The study's findings. Their fixes are offered only in a stage that can run them. */
export function FindingsGame(props: GameProps): ReactNode {
  const workspace = useWorkspace();
  const { data, error, stale } = usePictures('findings', props);
  const palette = usePalette();
  const isPhone = useLayout() === 'phone';
  const cards = useMemo(
    () =>
      data?.pictures
        .filter((picture) => picture.kind === 'findings')
        .map(({ finding }) => ({
          finding,
          figure: evidenceFigure(data.setting.experiment, finding, palette),
        }))
        .map((card) => (isPhone ? { ...card, figure: inLittle(card.figure) } : card)),
    [data, palette, isPhone],
  );
  return (
    <Panel className="findings-panel" title="Findings">
      <ProblemText problem={error} />
      {data?.pictures.length === 0 && <p>{nothingFound(data.setting.experiment)}</p>}
      <ul className="bare-list lesson-findings" aria-busy={stale}>
        {[...(cards ?? []).entries()].map(([rank, { finding, figure }]) => (
          <li key={rank}>
            <div className="stack">
              <h3>
                {FINDING_TITLES[finding.kind]} <code>{finding.parameter}</code>
              </h3>
              <p className="note">{finding.message}</p>
              {finding.mend && props.stage.controls.includes('run') && (
                <Button
                  disabled={stale}
                  onClick={() =>
                    tryEdit(workspace, (experiment) => withFixes(experiment, [finding]), { name: 'the fix' })
                  }
                >
                  {finding.mend.label}
                </Button>
              )}
            </div>
            <Plot name={`evidence-${finding.parameter}`} figure={figure} withoutSave={isPhone} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}
