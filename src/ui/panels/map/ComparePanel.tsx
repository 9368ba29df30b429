import { type ReactNode, useMemo } from 'react';
import { counted } from '../../../core/format.ts';
import { SAMPLER_DEFAULTS } from '../../../core/samplers/options.ts';
import { SAMPLERS } from '../../../core/samplers/registry.ts';
import { ESTIMATOR_SETTINGS } from '../../../core/samplers/tpe/settings.ts';
import type { Layer } from '../../../explain/forms.ts';
import { withSharedShades } from '../../../explain/map-figure.ts';
import { PARZEN_FIGURES } from '../../../explain/parzen/figure.ts';
import { Segmented } from '../../controls/choices.tsx';
import { Note } from '../../controls/Explained.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { Plot } from '../../plot/Plot.tsx';
import { useMoving, useViewState } from '../../state/hooks.ts';
import { useStep } from '../actions.ts';
import { type DrawnMap, useMap } from './use-map.ts';

const LAYERS = (['below', 'above', 'ratio'] as const).map((value) => ({
  value,
  label: PARZEN_FIGURES.layers[value].label,
}));

const HEIGHT = 340;

function useSide(kind: 'tpe' | 'optuna', layer: Layer): DrawnMap {
  const { sampler } = useStep().step;
  // Both sides keep the step's own gamma and so on, so that only the rules differ.
  const options = useMemo(() => {
    const shared = Object.entries(sampler).filter(([key]) => Object.hasOwn(ESTIMATOR_SETTINGS, key));
    return { ...SAMPLER_DEFAULTS[kind], ...Object.fromEntries(shared) };
  }, [kind, sampler]);
  // Far from the pointer, so these maps wait for the end of a drag.
  return useMap(layer, options, useMoving());
}

function Side({ kind, scene, figure, stale }: DrawnMap & { kind: 'tpe' | 'optuna' }): ReactNode {
  const [x, y] = scene?.axes.map(({ name }) => name) ?? [];
  const independent = scene?.independent ?? [];
  return (
    <div className="stack" aria-busy={stale}>
      <h3>{SAMPLERS[kind].name}</h3>
      {figure ? (
        <Plot name={`compare-${kind}`} figure={figure} height={HEIGHT} />
      ) : (
        <div style={{ height: HEIGHT }} />
      )}
      {scene?.density && (
        <Note
          text={
            scene.joint
              ? `${x} and ${y} are in one joint model of ${counted(scene.used, 'trial')}, so it knows which values go well together.`
              : `${independent.join(' and ') || `${x} or ${y}`} ${independent.length > 1 ? 'are' : 'is'} outside the joint model. The density is a product of two curves, blind to which ${x} went with which ${y}.`
          }
        />
      )}
    </div>
  );
}

/** `tpe` and `optuna` on the same history. */
export default function ComparePanel(): ReactNode {
  const [layer = 'ratio', setLayer] = useViewState('compare');
  const [ours, stock] = [useSide('tpe', layer), useSide('optuna', layer)];
  const figures = useMemo(() => withSharedShades([ours.figure, stock.figure]), [ours.figure, stock.figure]);
  return (
    <Panel
      className="wide-panel comparison"
      title="The same history in stock Optuna"
      actions={
        <Segmented label="What the comparison shows" value={layer} options={LAYERS} onChange={setLayer} />
      }
    >
      <p className="note">
        Stock Optuna models jointly only the parameters whose range has never changed. The star is what each
        would try. Both maps have the same axes and shades.
      </p>
      <div className="side-by-side">
        <Side kind="tpe" {...ours} figure={figures[0]} />
        <Side kind="optuna" {...stock} figure={figures[1]} />
      </div>
    </Panel>
  );
}
