import type { Problem } from '../definition.ts';
import { formulaOf } from '../formula/definition.ts';
import { sameMeaning } from '../formula/edit.ts';
import { CLIMBS } from './climbs.ts';
import { LANDSCAPES } from './landscapes.ts';
import type { GalleryProblem, Optimum } from './problem.ts';
import { STEPWISE, STUDIES } from './studies.ts';
import { WALLS } from './walls.ts';

/** The page opens on the first. */
export const GALLERY: GalleryProblem[] = [...WALLS, ...LANDSCAPES, ...CLIMBS, ...STUDIES, ...STEPWISE];

/** The optimum, if the objective, constraints and directions are a gallery problem's. Ranges may differ. */
export function knownOptimum(problem: Problem): Optimum | undefined {
  const { constraints, directions } = problem;
  const objective = formulaOf(problem);
  if (!objective) return undefined;
  const formulas = [objective.formula, ...constraints];
  return GALLERY.find(({ plan }) => {
    const known = [plan.objective.formula, ...(plan.constraints ?? [])];
    return (
      plan.objective.epochs === objective.epochs &&
      (plan.directions ?? ['minimize']).join() === directions.join() &&
      known.length === formulas.length &&
      known.every((text, index) => sameMeaning(text, formulas[index], {}))
    );
  })?.optimum;
}
