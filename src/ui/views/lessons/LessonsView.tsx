import { type ReactNode, useEffect, useMemo } from 'react';
import { messageOf } from '../../../core/errors.ts';
import { PRACTICE } from '../../../lessons/course/course.ts';
import type { Lesson } from '../../../lessons/lesson.ts';
import { lessonWithId } from '../../../lessons/lookup.ts';
import { Loading, lazy } from '../../controls/Lazy.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { elementOf } from '../../state/host.ts';
import { LessonList } from './LessonList.tsx';
import { StageView } from './StageView.tsx';
import './lessons.css';
import './present.css';

const HandoutView = lazy(() => import('./handout/HandoutView.tsx'), Loading);
const PracticeView = lazy(() => import('./practice/PracticeView.tsx'), Loading);

function lessonOrProblem(id: string): Lesson | string {
  try {
    return lessonWithId(id);
  } catch (error) {
    return `The lesson could not be opened: ${messageOf(error)}`;
  }
}

export default function LessonsView(): ReactNode {
  const position = useDoc((state) => state.viewState.lesson);
  const opening = useDoc((state) => state.opening);
  const id = position?.id;
  const workspace = useWorkspace();
  // biome-ignore lint/correctness/useExhaustiveDependencies: whatever is opened starts at its top
  useEffect(() => {
    const element = elementOf(workspace);
    if (element && element.getBoundingClientRect().top < 0) element.scrollIntoView();
  }, [opening]);
  const lesson = useMemo(() => (id === undefined || id === PRACTICE ? undefined : lessonOrProblem(id)), [id]);
  if (position && id === PRACTICE) return <PracticeView key={opening} position={position} />;
  if (typeof lesson === 'string') return <LessonList problem={lesson} />;
  const stage = position && lesson?.stages.at(position.stage);
  if (!position || !lesson || !stage) return <LessonList />;
  if (position.mode === 'notes' || position.mode === 'worksheet')
    return <HandoutView key={opening} lesson={lesson} position={position} />;
  return <StageView key={opening} lesson={lesson} stage={stage} position={position} />;
}
