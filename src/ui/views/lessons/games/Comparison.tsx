import { ArrowUpRight } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useMemo } from 'react';
import { inLittle } from '../../../../drawing/plot/figure.ts';
import { pictureFigure } from '../../../../lessons/figures/picture.ts';
import type { Stage } from '../../../../lessons/lesson.ts';
import type { Column } from '../../../../lessons/pictures/pictures.ts';
import { IconButton } from '../../../controls/buttons.tsx';
import { ProblemText } from '../../../controls/Field.tsx';
import { Plot, usePalette } from '../../../plot/Plot.tsx';
import { useWorkspace } from '../../../state/hooks.ts';
import { useLatest } from '../../../state/use-latest.ts';
import { useLayout } from '../../../state/use-layout.ts';
import { Words } from '../guide/Prose.tsx';
import { openInPlayground } from '../navigation.ts';
import { note, notesOf } from '../notes.ts';
import type { StageProps } from '../use-progress.ts';

function Side({ stage, column }: { stage: Stage; column: Column }): ReactNode {
  const workspace = useWorkspace();
  const palette = usePalette();
  const { variant, study, facts, pictures } = column;
  const { name } = stage.variants[variant];
  const isPhone = useLayout() === 'phone';
  const figures = useMemo(
    () =>
      pictures
        .map((picture) => pictureFigure(picture, stage, { experiment: study, view: stage.view }, palette))
        .map((figure) => (isPhone ? inLittle(figure) : figure)),
    [pictures, stage, study, palette, isPhone],
  );
  return (
    <section className="lesson-side" aria-label={name}>
      <header>
        <h3>{name}</h3>
        <IconButton
          icon={ArrowUpRight}
          label={`Open “${name}” in the playground`}
          onClick={() => openInPlayground(workspace, stage, study)}
        />
        {stage.tally && (
          <p className="note">
            <Words text={stage.tally} facts={facts} />
          </p>
        )}
      </header>
      {pictures.map(({ kind }, at) => (
        <Plot
          key={kind}
          name={`${kind}-${variant}`}
          figure={figures[at]}
          withoutSave={isPhone}
          onPick={() => undefined}
        />
      ))}
    </section>
  );
}

/** The runs of some variants, side by side, so that whatever the text says of one can be seen. */
export function Comparison({ stage, position, variants }: StageProps & { variants: number[] }): ReactNode {
  const workspace = useWorkspace();
  const wanted = variants.join();
  const { data, error, stale } = useLatest(
    useCallback(async () => {
      const panels = [...new Set(stage.panels)].filter((name) => name !== 'race');
      const indices = wanted.split(',').map(Number);
      return workspace.workers.lessons.call((api) => api.columnsOf(panels, stage, indices, stage.view));
    }, [stage, wanted]),
  );
  useEffect(() => {
    // A variant that is on show has been tried, even if the learner moved on before its own run had ended.
    const shown = Object.fromEntries(data?.map(({ variant, facts }) => [variant, [...facts]]) ?? []);
    if (data) note(workspace, position, { tallies: { ...shown, ...notesOf(workspace, position).tallies } });
  }, [data, position]);
  return (
    <div className="lesson-comparison" aria-busy={stale}>
      <ProblemText problem={error} />
      {data?.map((column) => (
        <Side key={column.variant} stage={stage} column={column} />
      ))}
    </div>
  );
}
