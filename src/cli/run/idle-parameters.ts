import { toJson } from '../../core/format.ts';
import { contains, type Value } from '../../core/space/parameter.ts';
import { type Slot, stageOf } from '../../core/steps/stage.ts';
import type { Study } from '../../core/study/study.ts';

function canBe(slot: Slot | undefined, value: Value): boolean {
  if (!slot) return false;
  return 'held' in slot ? slot.held === value : contains(slot.parameter, value);
}

/** A warning for each parameter that the step declares and yet cannot tune, since its `when` never holds. */
export function idleParameterWarnings(study: Study, index: number): string[] {
  if (!Object.values(study.steps[index].space).some(({ when }) => when)) return [];
  const slots = new Map(stageOf(study, index).slots.map((slot) => [slot.name, slot]));
  return Object.entries(study.steps[index].space).flatMap(([name, { when = {} }]) => {
    const unmet = Object.entries(when).find(
      ([parent, values]) => !values.some((value) => canBe(slots.get(parent), value)),
    );
    if (!unmet) return [];
    const [parent, values] = unmet;
    const wanted = values.map((value) => toJson(value)).join(' or ');
    return [
      `"${name}" is in no trial of this step, because "${parent}" is never ${wanted} here; check its "when".`,
    ];
  });
}
