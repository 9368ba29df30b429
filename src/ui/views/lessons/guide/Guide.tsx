import { ArrowDown, ArrowRight, CircleCheck } from 'lucide-react';
import {
  type ReactNode,
  type RefObject,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
  useTransition,
} from 'react';
import type { Facts } from '../../../../lessons/facts/facts.ts';
import { canSolve } from '../../../../lessons/lesson.ts';
import { setViewState } from '../../../../workspace/documents.ts';
import { Button } from '../../../controls/buttons.tsx';
import { ProblemText } from '../../../controls/Field.tsx';
import { useWorkspace } from '../../../state/hooks.ts';
import { elementOf } from '../../../state/host.ts';
import {
  backToOwnWork,
  openInPlayground,
  openStage,
  positionAfter,
  positionBefore,
  showSetting,
  showSolution,
} from '../navigation.ts';
import { note, useNotes } from '../notes.ts';
import type { LessonProps, Progress, StageProps } from '../use-progress.ts';
import { Controls } from './Controls.tsx';
import { Explanation } from './Explanation.tsx';
import { Heading } from './Heading.tsx';
import { Prose, Words } from './Prose.tsx';
import { useClicker } from './use-clicker.ts';
import './guide.css';

/** The answer stays hidden until the explanation is shown, and the prediction is then final. */
function Question({
  stage: { question },
  position,
  facts,
  answered,
}: StageProps & { facts: Facts; answered: boolean }): ReactNode {
  const workspace = useWorkspace();
  const { prediction } = useNotes(position);
  const name = useId();
  return (
    <fieldset className="lesson-question" disabled={answered}>
      <legend>
        <span className="lesson-label">Predict</span> <Words text={question.text} facts={facts} />
      </legend>
      {question.options.map((option) => (
        <label key={option} className="lesson-option" data-right={answered && option === question.answer}>
          <input
            type="radio"
            name={name}
            checked={option === prediction}
            onChange={() => note(workspace, position, { prediction: option })}
          />
          <span>
            <Words text={option} facts={facts} />
          </span>
        </label>
      ))}
    </fieldset>
  );
}

const SMALLEST_TYPE = 12;

/** A slide cannot be scrolled with a clicker, so its type shrinks until all of it fits. */
function useFitted(ref: RefObject<HTMLElement | null>, fitted: boolean, content: unknown): void {
  // biome-ignore lint/correctness/useExhaustiveDependencies: other content has other sections to watch
  useLayoutEffect(() => {
    const text = ref.current;
    if (!text || !fitted) return;
    const fit = (): void => {
      text.style.fontSize = '';
      let size = Number.parseFloat(getComputedStyle(text).fontSize);
      while (text.scrollHeight > text.clientHeight && size > SMALLEST_TYPE)
        text.style.fontSize = `${--size}px`;
    };
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    for (const part of [text, ...text.children]) observer.observe(part);
    fit();
    return () => {
      observer.disconnect();
      text.style.fontSize = '';
    };
  }, [ref, fitted, content]);
}

interface GuideProps extends StageProps, LessonProps {
  progress: Progress;
}

/** Beside the plots, with the task always in view. On a phone its text passes between the plots and the task. */
export function Guide({ lesson, stage, position, progress }: GuideProps): ReactNode {
  const workspace = useWorkspace();
  const { facts, hint, movedOn, error } = progress;
  const { prediction, outcome, setting } = useNotes(position);
  const [asked, setAsked] = useState(false);
  const [solved, setSolved] = useState(false);
  const [solving, startSolving] = useTransition();
  const presenting = position.mode === 'present';
  const done = outcome !== undefined;
  const explained = done && (asked || !presenting);
  const guide = useRef<HTMLDivElement>(null);
  const why = useRef<HTMLElement>(null);
  useFitted(guide, presenting, explained);
  useEffect(() => {
    // To the end, unless the task would then cover where the explanation begins.
    const task = why.current?.previousElementSibling?.clientHeight ?? 0;
    if (explained && why.current) guide.current?.scrollTo({ top: why.current.offsetTop - task });
  }, [explained]);

  const [next, before] = [positionAfter(position, lesson), positionBefore(position)];
  const isLast = next?.id !== position.id;
  const goOn = (): void => (next ? openStage(workspace, next) : void backToOwnWork(workspace, 'lessons'));
  const solve =
    !done &&
    canSolve(stage) &&
    (() => {
      setSolved(true);
      if (!solving) startSolving(() => showSolution(workspace, stage, position));
    });
  const hurry = solving && (() => void showSolution(workspace, stage, position, true));
  const explain = done && !explained && (() => setAsked(true));
  // A teacher's solution may fall short of the check, and must not trap the clicker.
  const giveUp =
    solved && !done && (() => elementOf(workspace)?.querySelector('[aria-busy="true"]') ?? goOn());
  useClicker(
    presenting
      ? {
          forward: hurry || giveUp || solve || explain || goOn,
          back: () => (explained ? setAsked(false) : before && openStage(workspace, before)),
          leave: () => setViewState(workspace, { lesson: { ...position, mode: undefined } }),
        }
      : undefined,
  );

  const told = outcome ? new Map(outcome) : facts;
  return (
    <div className="guide" data-explained={explained} aria-busy={solving}>
      <Heading lesson={lesson} position={position} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no control */}
      <div ref={guide} className="guide-text" tabIndex={0}>
        <section className="lesson-opening" aria-label="Lesson">
          <Prose text={stage.intro} facts={facts} />
          <Question stage={stage} position={position} facts={facts} answered={explained} />
        </section>
        <section className="lesson-task" aria-label="Task" data-done={done}>
          <div className="lesson-task-text">
            <span className="lesson-label" role="status">
              {done && <CircleCheck size={13} />} {done ? 'Done' : 'Try it'}
            </span>{' '}
            <Prose text={stage.task} facts={facts} />
          </div>
          <Controls stage={stage} position={position} />
          {hint && !done && (
            <p className="lesson-hint" role="status">
              <Words text={hint} facts={facts} />
            </p>
          )}
          <ProblemText problem={error} />
          {explained && (
            <Button className="lesson-jump" onClick={() => why.current?.focus()}>
              Read why <ArrowDown size={14} />
            </Button>
          )}
        </section>
        {explained && (
          <section ref={why} className="lesson-why" aria-label="Explanation" tabIndex={-1}>
            <Explanation stage={stage} facts={told} prediction={prediction} references={lesson.references} />
            {movedOn && setting && (
              <p className="callout">
                The plot has changed since this was written.{' '}
                <Button className="link" onClick={() => showSetting(workspace, position, setting)}>
                  Show it as it was
                </Button>
              </p>
            )}
          </section>
        )}
      </div>
      <footer className="lesson-onward">
        {solve && (
          <Button aria-disabled={solving} onClick={solve}>
            Show me
          </Button>
        )}
        {explain && (
          <Button className="primary" onClick={explain}>
            Show the explanation
          </Button>
        )}
        {!solve && !presenting && (
          <Button className="small quiet" onClick={() => openInPlayground(workspace, stage)}>
            Open this in the playground
          </Button>
        )}
        <Button className={explained ? 'primary' : 'quiet'} onClick={goOn}>
          {done ? (isLast ? (next ? 'Next lesson' : 'Finish') : 'Next') : 'Skip'} <ArrowRight size={14} />
        </Button>
      </footer>
    </div>
  );
}
