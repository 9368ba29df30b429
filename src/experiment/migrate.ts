import { isPlainObject } from '../core/schema/fields.ts';
import { isFromFirstRelease, migratedStudy } from '../core/schema/study.ts';
import { formulaSchema } from '../objectives/formula/definition.ts';
import { tryParse } from '../objectives/formula/parse.ts';
import { MissingComma } from '../objectives/formula/syntax.ts';

/** 0.1.0 read `x in ("a")` as a list of one. With the comma it gives the same values still. */
function withCommas(input: unknown): unknown {
  let text = formulaSchema.safeParse(input).data;
  while (text !== undefined) {
    const fault = tryParse(text);
    if (!(fault instanceof MissingComma)) return text;
    text = `${text.slice(0, fault.span.to - 1)},${text.slice(fault.span.to - 1)}`;
  }
  return input;
}

/** Brings what earlier releases wrote up to date. `input` has not been checked yet. */
export function migrated(input: unknown): unknown {
  if (!isPlainObject(input) || !Array.isArray(input.steps) || !input.steps.some(isFromFirstRelease))
    return migratedStudy(input);
  const { objective, constraints } = input;
  return migratedStudy({
    ...input,
    ...(isPlainObject(objective) &&
      'formula' in objective && { objective: { ...objective, formula: withCommas(objective.formula) } }),
    ...(Array.isArray(constraints) && { constraints: constraints.map(withCommas) }),
  });
}
