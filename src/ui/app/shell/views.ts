import { type ComponentType, lazy } from 'react';
import type { ViewState } from '../../../experiment/view-state.ts';
import { ExploreView } from '../../views/explore/ExploreView.tsx';

export const VIEW_TABLE: Record<ViewState['view'], { label: string; View: ComponentType }> = {
  explore: { label: 'Explore', View: ExploreView },
  steps: {
    label: 'Steps',
    View: lazy(async () => ({ default: (await import('../../views/steps/StepsView.tsx')).StepsView })),
  },
  study: {
    label: 'Study',
    View: lazy(async () => ({ default: (await import('../../views/study/StudyView.tsx')).StudyView })),
  },
  race: {
    label: 'Race',
    View: lazy(async () => ({ default: (await import('../../views/race/RaceView.tsx')).RaceView })),
  },
  lessons: {
    label: 'Lessons',
    View: lazy(async () => ({ default: (await import('../../views/lessons/LessonsView.tsx')).LessonsView })),
  },
};
