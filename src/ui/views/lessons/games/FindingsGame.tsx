import { type ReactNode, useMemo } from 'react';
import { withMends } from '../../../../analysis/findings/apply.ts';
import { FINDING_TITLES, nothingFound } from '../../../../analysis/findings/finding.ts';
import { evidenceFigure } from '../../../../drawing/figures/trials/slice.ts';
import { tryEdit } from '../../../../workspace/edit.ts';
import { ProblemText } from '../../../controls/Field.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { Plot, usePalette } from '../../../plot/Plot.tsx';
import { useWorkspace } from '../../../state/hooks.ts';
import type { GameProps } from '../use-progress.ts';
import { usePictures } from './PicturePanel.tsx';

/** The study's findings. Their mends are offered only in a stage that can run them. */
export function FindingsGame(props: GameProps): ReactNode {
  const workspace = useWorkspace();
  const { data, error, stale } = usePictures('findings', props);
  const palette = usePalette();
  const cards = useMemo(
    () =>
      data?.pictures
        .filter((picture) => picture.kind === 'findings')
        .map(({ finding }) => ({
          finding,
          figure: evidenceFigure(data.setting.experiment, finding, palette),
        })),
    [data, palette],
  );
  return (
    <Panel className="wide-panel" title="Findings">
      <ProblemText problem={error} />
      {data?.pictures.length === 0 && <p>{nothingFound(data.setting.experiment)}</p>}
      <ul className="lesson-findings" aria-busy={stale}>
        {[...(cards ?? []).entries()].map(([rank, { finding, figure }]) => (
          <li key={rank}>
            <h3>
              {FINDING_TITLES[finding.kind]} <code>{finding.parameter}</code>
            </h3>
            <p className="note">{finding.message}</p>
            {finding.mend && props.stage.controls.includes('run') && (
              <button
                type="button"
                className="small primary"
                disabled={stale}
                onClick={() =>
                  tryEdit(workspace, (experiment) => withMends(experiment, [finding]), { name: 'the mend' })
                }
              >
                {finding.mend.label}
              </button>
            )}
            <Plot name={`evidence-${finding.parameter}`} figure={figure} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}
