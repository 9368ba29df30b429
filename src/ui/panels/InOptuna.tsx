import type { ReactNode } from 'react';
import type { SamplerOptions } from '../../core/samplers/options.ts';
import { adaptorArgument } from '../../formats/python/samplers.ts';
import { Code } from '../controls/CopyField.tsx';

/** The line that runs a recommended sampler in the user's own Optuna code. */
export default function InOptuna({ sampler }: { sampler: SamplerOptions }): ReactNode {
  const line = adaptorArgument(sampler);
  if (!line) return null;
  return (
    <div className="stack in-optuna">
      <p className="note">
        In Optuna, pass this to <code>create_study</code> or <code>load_study</code>. It needs the Python
        package in this project's <code>python</code> folder.
      </p>
      <Code label="Line for Optuna" text={line} />
    </div>
  );
}
