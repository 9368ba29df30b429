import type { ReactNode } from 'react';
import type { PrunerOptions } from '../../core/pruners/registry.ts';
import type { SamplerOptions } from '../../core/samplers/options.ts';
import { adaptorArgument, prunerCall } from '../../formats/python/samplers.ts';
import { Code } from '../controls/CopyField.tsx';

/** The line that runs a recommended sampler, and any pruner, in the user's own Optuna code. */
export default function InOptuna({
  sampler,
  pruner,
}: {
  sampler: SamplerOptions;
  pruner?: PrunerOptions;
}): ReactNode {
  const line = adaptorArgument(sampler);
  if (!line) return null;
  return (
    <div className="stack in-optuna">
      <p className="note">
        In Optuna, pass this to <code>create_study</code> or <code>load_study</code>. It needs the Python
        package in this project's <code>python</code> folder.
      </p>
      <Code label="Line for Optuna" text={pruner ? `${line},\npruner=${prunerCall(pruner)}` : line} />
    </div>
  );
}
