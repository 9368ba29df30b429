import type { ReactNode } from 'react';
import type { PrunerOptions } from '../../core/pruners/registry.ts';
import type { SamplerOptions } from '../../core/samplers/options.ts';
import { adaptorArgument, prunerCall } from '../../formats/python/samplers.ts';
import { Code } from '../controls/CopyField.tsx';
import { Popover } from '../controls/Popover.tsx';

interface InOptunaProps {
  sampler: SamplerOptions;
  pruner?: PrunerOptions;
  /** Behind a button, where there is little room. */
  folded?: boolean;
}

/** The line that runs a recommended sampler, and any pruner, in the user's own Optuna code. */
export default function InOptuna({ sampler, pruner, folded }: InOptunaProps): ReactNode {
  const line = adaptorArgument(sampler);
  if (!line) return null;
  const advice = (
    <div className="stack in-optuna">
      <p className="note">
        In Optuna, pass this to <code>create_study</code> or <code>load_study</code>. It needs the Python
        package <code>parzen_playground</code>.
      </p>
      <Code label="Line for Optuna" text={pruner ? `${line},\npruner=${prunerCall(pruner)}` : line} />
    </div>
  );
  return folded ? (
    <Popover className="small" face="The line for Optuna…" label="In Optuna" side="top">
      {advice}
    </Popover>
  ) : (
    advice
  );
}
