import { InputError, messageOf } from '../../../core/errors.ts';
import { counted, toJson } from '../../../core/format.ts';
import { isSame } from '../../../experiment/compare.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { blankExperiment } from '../../../experiment/readiness.ts';
import { FIRST_VIEW_STATE, type ViewState } from '../../../experiment/view-state.ts';
import { CORE, COURSE, PRACTICE } from '../../../lessons/course/course.ts';
import { type Lesson, panelsOf, type Stage } from '../../../lessons/lesson.ts';
import { idOfLessonFile, lessonPositionOf, lessonWithId, writtenLesson } from '../../../lessons/lookup.ts';
import { type Setting, viewOf } from '../../../lessons/work.ts';
import { Killed } from '../../../workspace/bridge.ts';
import { newDoc } from '../../../workspace/doc.ts';
import {
  cursorOf,
  firstExample,
  offerOwnWork,
  open,
  returnTo,
  selectTrial,
  setViewState,
} from '../../../workspace/documents.ts';
import { edit } from '../../../workspace/edit.ts';
import { notify } from '../../../workspace/notices.ts';
import { download } from '../../../workspace/persist/download.ts';
import { openAndRun } from '../../../workspace/run.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { MOST_LESSON_BYTES } from './lesson-file.ts';
import { clearNotes, type LessonPosition, note, notesOf, putOwnLesson } from './notes.ts';

const NOTICE = 'lesson';

/** Whatever is opened from a lesson leads back to the experiment that the user had before. */
function ownWork(workspace: Workspace): string | undefined {
  const { viewState, parent, id } = workspace.doc.getState();
  return viewState.lesson ? parent : id;
}

/** A stage starts from its own experiment, so its words are true whatever was done before. A finished one is as it was left. */
export function openStage(workspace: Workspace, { id, stage: index, mode }: LessonPosition): void {
  const { embed } = workspace.doc.getState().viewState;
  const lesson = { id, stage: index, mode };
  const parent = ownWork(workspace);
  if (id === PRACTICE) {
    open(workspace, newDoc(blankExperiment(), { view: 'lessons', lesson, embed }, { parent }));
    return;
  }
  const { title, summary, stages } = lessonWithId(id);
  if (!COURSE.has(id)) putOwnLesson(workspace, title, { id, title, summary, parts: stages.length });
  const stage = stages.at(index);
  if (!stage) throw new InputError(`this lesson has only ${counted(stages.length, 'part')}`);
  const { experiment, view, variant }: Setting = notesOf(workspace, lesson).setting ?? stage;
  const viewState: ViewState = { ...view, view: 'lessons', lesson: { ...lesson, variant }, embed };
  if (experiment === stage.experiment) void openAndRun(workspace, experiment, viewState, parent);
  else open(workspace, newDoc(experiment, viewState, { parent }));
}

export function startAgain(workspace: Workspace, position: LessonPosition): void {
  clearNotes(workspace, position);
  openStage(workspace, position);
}

export function openLessonAddress(workspace: Workspace, hash: string): void {
  const position = lessonPositionOf(hash);
  if (position) openStage(workspace, position);
  else void backToOwnWork(workspace, 'lessons');
}

/** The part after this one, which may be in the next lesson of the course. */
export function positionAfter(
  { id, stage, mode }: LessonPosition,
  { stages }: Lesson,
): LessonPosition | undefined {
  if (stage < stages.length - 1) return { id, stage: stage + 1, mode };
  const ids = [...COURSE.keys()];
  const next = ids.includes(id) && id !== CORE.at(-1) ? ids.at(ids.indexOf(id) + 1) : undefined;
  return next === undefined ? undefined : { id: next, stage: 0, mode };
}

export function positionBefore({ id, stage, mode }: LessonPosition): LessonPosition | undefined {
  if (stage > 0) return { id, stage: stage - 1, mode };
  const course = [...COURSE];
  const before = course[course.findIndex(([name]) => name === id) - 1];
  return before && { id: before[0], stage: before[1].stages.length - 1, mode };
}

export function showSetting(
  workspace: Workspace,
  position: LessonPosition,
  { experiment, view, variant }: Setting,
): void {
  edit(workspace, () => experiment, {
    replaces: true,
    viewState: { ...viewOf(view), lesson: { ...position, variant } },
  });
}

/** A playback has at most so many frames, whatever its number of trials. */
const PLAYBACK = { frames: 30, milliseconds: 170 };

/** Plays up to a trial. False if something else has moved on from where it was. */
async function playTo(workspace: Workspace, trial: number): Promise<boolean> {
  const start = workspace.doc.getState();
  const end = Math.min(trial, start.experiment.trials.length);
  const stride = Math.ceil((end - cursorOf(start)) / PLAYBACK.frames);
  for (let at = cursorOf(start); at + stride < end && stride > 0; at += stride) {
    await new Promise((resolve) => setTimeout(resolve, PLAYBACK.milliseconds));
    const now = workspace.doc.getState();
    if (now.opening !== start.opening || cursorOf(now) !== at) return false;
    selectTrial(workspace, at + stride);
  }
  return true;
}

/** Does the task for the learner. If that is to watch the trials arrive, they are played, unless it is `hurried`. */
export async function showSolution(
  workspace: Workspace,
  stage: Stage,
  position: LessonPosition,
  hurried = false,
): Promise<void> {
  const { opening } = workspace.doc.getState();
  const watched = stage.panels.includes('player') && !hurried ? stage.solution?.view?.trial : undefined;
  try {
    if (watched !== undefined && !(await playTo(workspace, watched))) return;
    const { setting, ...actions } = await workspace.workers.lessons.call((api) => api.solve(stage));
    const now = workspace.doc.getState();
    if (now.opening !== opening) return;
    showSetting(workspace, now.viewState.lesson ?? position, setting);
    // The learner's own clicks stand, and the rest are made for them.
    const { clicks: own = [] } = notesOf(workspace, position);
    note(workspace, position, {
      ...actions,
      clicks: actions.clicks?.map((click, index) => own[index] ?? click),
    });
  } catch (error) {
    if (!(error instanceof Killed))
      notify(workspace, `The solution could not be shown: ${messageOf(error)}`, {
        id: NOTICE,
        tone: 'error',
      });
  }
}

export async function openLessonFile(workspace: Workspace, file: File): Promise<void> {
  try {
    if (file.size > MOST_LESSON_BYTES)
      throw new InputError('the limit for a lesson is 100 kB; split it, or leave out stored trials');
    const id = idOfLessonFile(new Uint8Array(await file.arrayBuffer()));
    const warnings = await workspace.workers.lessons.call((api) => api.warningsOf(lessonWithId(id)));
    openStage(workspace, { id, stage: 0 });
    if (warnings.length > 0)
      notify(workspace, warnings.join(' '), { id: NOTICE, tone: 'warning', until: 'opening' });
  } catch (error) {
    notify(workspace, `${file.name} could not be opened: ${messageOf(error)}`, { id: NOTICE, tone: 'error' });
  }
}

export function showVariant(
  workspace: Workspace,
  stage: Stage,
  position: LessonPosition,
  variant: number,
): void {
  edit(workspace, () => stage.variants[variant].experiment, {
    run: Infinity,
    replaces: true,
    viewState: { lesson: { ...position, variant } },
  });
}

/** Puts back the experiment that was open before the lessons. */
export async function backToOwnWork(workspace: Workspace, view: ViewState['view']): Promise<void> {
  const { opening, viewState, parent } = workspace.doc.getState();
  if (opening > 0 && !viewState.lesson) setViewState(workspace, { view });
  else if (!returnTo(workspace, parent, view))
    await openAndRun(workspace, firstExample(), { ...FIRST_VIEW_STATE, view });
}

/** The Race view can hold a stage's race if its variants differ only in their one sampler. */
function raceSetupOf(stage: Stage): ViewState['race'] {
  const { variants, seeds, experiment } = stage;
  const bare = ({ steps, ...rest }: Stage['experiment']): unknown => [
    rest,
    steps.map(({ sampler: _sampler, ...step }) => step),
  ];
  const fits =
    experiment.steps.length === 1 && variants.every((one) => isSame(bare(one.experiment), bare(experiment)));
  if (!panelsOf(stage).includes('race') || !fits) return undefined;
  return {
    seeds,
    entrants: variants.map((one) => ({ name: one.name, sampler: one.experiment.steps[0].sampler })),
  };
}

/** The experiment as the learner has left it, or one `run` of a comparison, now their own to change. */
export function openInPlayground(workspace: Workspace, stage: Stage, run?: Experiment): void {
  const { experiment, viewState, parent } = workspace.doc.getState();
  const race = run ? undefined : raceSetupOf(stage);
  open(
    workspace,
    newDoc(run ?? experiment, { ...viewState, lesson: undefined, race, view: race ? 'race' : 'explore' }),
  );
  offerOwnWork(workspace, parent);
}

/** As its author wrote it, to be changed and opened again. */
export function downloadLesson(id: string): void {
  const { title, stages } = lessonWithId(id);
  download({ ...stages[0].experiment, title }, 'lesson.json', `${toJson(writtenLesson(id), 2)}\n`);
}
