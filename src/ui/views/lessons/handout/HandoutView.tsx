import { ChevronLeft, Printer } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import type { Figure } from '../../../../drawing/plot/figure.ts';
import { withLabels } from '../../../../drawing/plot/labels.ts';
import { PALETTES } from '../../../../drawing/plot/palette.ts';
import { lessonFragment } from '../../../../experiment/view-state.ts';
import { COURSE } from '../../../../lessons/course/course.ts';
import { pictureFigure } from '../../../../lessons/figures/picture.ts';
import type { Handout } from '../../../../lessons/handout.ts';
import type { Stage } from '../../../../lessons/lesson.ts';
import { pageAddress } from '../../../../workspace/persist/address.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Segmented } from '../../../controls/choices.tsx';
import { ProblemText } from '../../../controls/Field.tsx';
import { plotly } from '../../../plot/draw.ts';
import { Legend } from '../../../plot/Plot.tsx';
import { toPlotly } from '../../../plot/to-plotly.ts';
import { useWorkspace } from '../../../state/hooks.ts';
import { useLatest } from '../../../state/use-latest.ts';
import { Formulas, References } from '../guide/Explanation.tsx';
import { Prose, Words } from '../guide/Prose.tsx';
import { openStage } from '../navigation.ts';
import { notesOf } from '../notes.ts';
import { type LessonProps, useWorkerWhileShown } from '../use-progress.ts';
import './handout.css';

interface Sheet extends Handout {
  figures: { figure: Figure; image: string; variant?: string }[];
}

/** In pixels, for a figure alone on its line and for one of a pair. */
const SIZES = { alone: { width: 680, height: 360 }, paired: { width: 400, height: 340 } };

/** Figures become images, in the light palette: a live plot would keep its size on the screen when printed. */
async function sheetOf(handout: Handout, stage: Stage): Promise<Sheet> {
  const { printed, work } = handout;
  const figures: Sheet['figures'] = [];
  for (const { picture, study, variant } of printed) {
    const figure = pictureFigure(picture, stage, { ...work.setting, experiment: study }, PALETTES.light);
    const size = printed.length > 1 ? SIZES.paired : SIZES.alone;
    const image = await (await plotly).toImage(toPlotly(withLabels(figure, size), PALETTES.light), {
      format: 'svg',
      ...size,
    });
    figures.push({ figure, image, variant });
  }
  return { ...handout, figures };
}

function Answers({ stage, sheet: { facts, done, work } }: { stage: Stage; sheet: Sheet }): ReactNode {
  const { question, tally, variants, explanation } = stage;
  return (
    <>
      {tally &&
        Object.entries(work.tallies ?? {}).map(([at, own]) => (
          <p key={at}>
            {variants[Number(at)]?.name}: <Words text={tally} facts={new Map(own)} />
          </p>
        ))}
      {done ? (
        <>
          <p className="handout-answer">
            <span className="lesson-label">Why</span>{' '}
            <Words text={`The answer is “${question.answer}”.`} facts={facts} />
          </p>
          <Prose text={explanation} facts={facts} />
        </>
      ) : (
        <p className="callout">Finish this part, and its explanation is printed here with your numbers.</p>
      )}
      <Formulas stage={stage} facts={facts} />
    </>
  );
}

interface PartProps {
  stage: Stage;
  sheet: Sheet;
  title?: string;
  /** It has lines to write on, in place of the answers. */
  blank: boolean;
}

function Part({ stage, sheet, title, blank }: PartProps): ReactNode {
  const { intro, question, task } = stage;
  const { opening, figures } = sheet;
  return (
    <section className="stack">
      {title && <h3>{title}</h3>}
      <Prose text={intro} facts={opening} />
      <p>
        <span className="lesson-label">Predict</span> <Words text={question.text} facts={opening} />
      </p>
      <ol type="a">
        {question.options.map((option) => (
          <li key={option}>
            <Words text={option} facts={opening} />
          </li>
        ))}
      </ol>
      <div className="lesson-task-text">
        <span className="lesson-label">Try it</span> <Prose text={task} facts={opening} />
      </div>
      <div className="handout-figures">
        {[...figures.entries()].map(([at, { image, figure, variant }]) => (
          <figure key={at}>
            <img src={image} alt={figure.summary} />
            <figcaption className="note">
              {variant && <strong>{variant}.</strong>} {figure.caption}
              {Number(figure.legend?.length) > 1 && <Legend entries={figure.legend} />}
            </figcaption>
          </figure>
        ))}
      </div>
      {blank ? (
        <div className="handout-lines">
          <p>
            <span className="lesson-label">Why</span> What happened, and why?
          </p>
          <hr />
          <hr />
          <hr />
        </div>
      ) : (
        <Answers stage={stage} sheet={sheet} />
      )}
    </section>
  );
}

const SHEETS = [
  { value: 'notes', label: 'With answers' },
  { value: 'worksheet', label: 'Worksheet' },
] as const;

/** A whole lesson on one page, for printing. */
export default function HandoutView({ lesson, position }: LessonProps): ReactNode {
  const workspace = useWorkspace();
  const { title, summary, stages, references } = lesson;
  const { id } = position;
  const blank = position.mode === 'worksheet';
  const [sheets, setSheets] = useState<Sheet[]>([]);
  useWorkerWhileShown();
  const { error, stale } = useLatest(
    useCallback(async () => {
      const made: Sheet[] = [];
      for (const [index, stage] of stages.entries()) {
        const { setting, outcome: _outcome, ...actions } = notesOf(workspace, { id, stage: index });
        const work = setting && { ...actions, setting };
        const handout = await workspace.workers.lessons.call((api) =>
          blank ? api.worksheetOf(stage) : api.handoutOf(stage, work),
        );
        made.push(await sheetOf(handout, stage));
        setSheets([...made]);
      }
    }, [id, stages, blank]),
  );
  return (
    <article className="handout stack" aria-busy={stale}>
      <div className="row handout-tools">
        <Button onClick={() => openStage(workspace, { ...position, mode: undefined })}>
          <ChevronLeft size={14} /> Back to the lesson
        </Button>
        <Segmented
          label="What to print"
          value={blank ? 'worksheet' : 'notes'}
          options={SHEETS}
          onChange={(mode) => openStage(workspace, { ...position, mode })}
        />
        <Button className="primary" disabled={stale} onClick={() => print()}>
          <Printer size={14} /> Print
        </Button>
        <p className="note" role="status">
          {stale
            ? `Working out part ${sheets.length + 1} of ${stages.length}…`
            : blank
              ? 'It has each part as it opens, and no answers.'
              : 'Parts that you have finished show your own run.'}
        </p>
      </div>
      <h2 className="result">{title}</h2>
      {blank ? <p className="handout-name">Name</p> : <p>{summary}</p>}
      {[...sheets.entries()].map(([index, sheet]) => (
        <Part
          key={index}
          stage={stages[index]}
          sheet={sheet}
          blank={blank}
          title={
            stages.length > 1 ? `${index + 1}. ${stages[index].title ?? `Part ${index + 1}`}` : undefined
          }
        />
      ))}
      <ProblemText problem={error && `Part ${sheets.length + 1} could not be worked out: ${error}`} />
      {references.length > 0 && !blank && (
        <section className="stack">
          <h3>References</h3>
          <References references={references} />
        </section>
      )}
      {COURSE.has(id) && <p className="note">Try it at {pageAddress() + lessonFragment({ id, stage: 0 })}</p>}
    </article>
  );
}
