import type { ReactNode } from 'react';
import type { Study } from '../../../core/study/study.ts';
import type { Figure } from '../../../drawing/plot/figure.ts';
import type { Objectives } from '../../../experiment/experiment.ts';
import { CMA_PHASES } from '../../../explain/cma/form.ts';
import type { MapOf } from '../../../explain/figure-parts.ts';
import type { DecisionScene } from '../../../explain/forms.ts';
import { GP_PHASES } from '../../../explain/gp/form.ts';
import { plainSentence } from '../../../explain/plain/form.ts';
import type { DecisionFacts, FormName, Phase, Scene } from '../../../explain/scene.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Loading, lazy } from '../../controls/Lazy.tsx';
import type { Point } from '../../plot/geometry.ts';
import { WhyText } from '../why/RowTable.tsx';
import { CLIMB_PANELS } from './climb.tsx';
import { PARZEN_PANELS } from './parzen.tsx';

export interface FormProps<Own extends Scene> {
  study: Study & Objectives;
  scene: Own;
}

/** What the page shows of a form of decision, beside its figures. */
export interface FormPanels<Own extends Scene> {
  /** The body of "Why this trial?", which may be loaded late. */
  Story(props: FormProps<Own>): ReactNode;
  /** If the story is told move by move: the moves' own names. */
  moves?: { labels?: Record<Phase, string> };
  /** Handles over the main plot. */
  Handles?(props: FormProps<Own> & { figure: Figure }): ReactNode;
  /** Controls under the main plot's View button. */
  Tools?(props: FormProps<Own>): ReactNode;
  /** Under the map, while that is the main picture. */
  BeneathMap?(props: FormProps<Own>): ReactNode;
  /** One more panel in Explore. */
  Detail?(props: FormProps<Own>): ReactNode;
  mapClick?: { hint: string; act(workspace: Workspace, scene: MapOf<Own>, point: Point): void };
}

const GpWalk = lazy(() => import('./GpWalk.tsx'), Loading);
const CmaWalk = lazy(() => import('./CmaWalk.tsx'), Loading);
const CloseUp = lazy(async () => ({ default: (await import('./CmaWalk.tsx')).CloseUp }));

const PANELS: { [Name in FormName]: FormPanels<DecisionScene<Name>> } = {
  parzen: PARZEN_PANELS,
  gp: { Story: GpWalk, moves: { labels: GP_PHASES } },
  cma: { Story: CmaWalk, moves: { labels: CMA_PHASES }, Detail: CloseUp },
  climb: CLIMB_PANELS,
  plain: { Story: ({ scene }) => <WhyText text={plainSentence(scene)} /> },
};

export function panelsOf({ form }: DecisionFacts): FormPanels<DecisionScene> {
  return PANELS[form];
}
