import { type KeyboardEvent, type MouseEvent, type ReactNode, useState } from 'react';
import { coordinate, valuesToDraw } from '../../../analysis/axis.ts';
import { shareOf } from '../../../analysis/statistics.ts';
import { formatValue } from '../../../core/format.ts';
import { clamp } from '../../../core/maths.ts';
import { own } from '../../../core/records.ts';
import { pickedValue } from '../../../core/samplers/tpe/sampler.ts';
import type { Value } from '../../../core/space/parameter.ts';
import { assemble, stageOf } from '../../../core/steps/stage.ts';
import { withOwnTrial } from '../../../experiment/own-trials.ts';
import type { DecisionScene } from '../../../explain/forms.ts';
import { type Change, showObjection } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { runAsShown } from '../actions.ts';

const PLACES = 201;

/** Runs a trial at `value`, with the other parameters where the picture's own pick has them. */
function place(workspace: Workspace, { point = {}, axis, step }: DecisionScene, value: Value): void {
  const picked = new Map([...Object.entries(point), [axis.name, value]]);
  const withPlaced: Change = (study) => {
    const params = assemble(stageOf(study, step), (name, parameter) => pickedValue(picked, name, parameter));
    return withOwnTrial(study, params);
  };
  showObjection(workspace, runAsShown(workspace, withPlaced, { run: 0 }), 'Nothing was run');
}

/** Lies over the plot, and adds a trial where it is clicked, or where the arrow keys have put its line. */
export default function Placer({ scene }: { scene: DecisionScene }): ReactNode {
  const workspace = useWorkspace();
  const [chosen, choose] = useState<number>();
  const { axis } = scene;
  const parameter = own(scene.space, axis.name);
  if (!parameter) return null;
  const values = valuesToDraw(parameter, PLACES);
  const shares = values.map((value) => shareOf(axis, coordinate(axis, value) ?? axis.low));
  const last = values.length - 1;
  const index = Math.min(chosen ?? last >> 1, last);

  const under = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distances = shares.map((share) => Math.abs(left + share * width - clientX));
    return distances.indexOf(Math.min(...distances));
  };
  const click = (event: MouseEvent): void => {
    // A click by the keyboard has no position.
    const at = event.detail === 0 ? index : under(event);
    choose(at);
    place(workspace, scene, values[at]);
  };
  const press = (event: KeyboardEvent): void => {
    if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
    event.preventDefault();
    const stride = Math.ceil(last / 40);
    choose(clamp(index + (event.key === 'ArrowLeft' ? -stride : stride), 0, last));
  };
  const label = `${axis.name} = ${formatValue(values[index], 3)}`;

  return (
    <Button
      className="over-rows placer"
      aria-label={`Click to try ${label}; the arrow keys move it`}
      onPointerDown={(event) => event.stopPropagation()}
      onPointerMove={(event) => choose(under(event))}
      onClick={click}
      onKeyDown={press}
    >
      <span
        className={shares[index] > 0.5 ? 'placer-line placer-flipped' : 'placer-line'}
        style={{ left: `${100 * shares[index]}%` }}
      >
        <span>Click to try {label}</span>
      </span>
    </Button>
  );
}
