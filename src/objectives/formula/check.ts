import { own } from '../../core/records.ts';
import { CONSTANT_NAMES, FUNCTIONS, withoutModule } from './built-ins.ts';
import { tryParse } from './parse.ts';
import {
  type Diagnostic,
  diagnose,
  type FormulaInput,
  meaningOf,
  parseConstraint,
  referenceTo,
  scopeOf,
  sourceText,
} from './program.ts';
import { closestName } from './spelling.ts';
import { assignedNames, type Formula, FormulaError, type FreeName, freeNamesIn } from './syntax.ts';

/** More would help nobody, and each costs a search for what was meant. */
const MOST_DIAGNOSTICS = 50;

function unknownNameMessage({ name, quoted }: FreeName, parameters: string[], assigned: string[]): string {
  if (!quoted && assigned.includes(name))
    return `"${name}" has no value yet; assign it on an earlier line, or add it as a parameter`;
  if (name === 'epoch')
    return '"epoch" is unknown; give the objective a number of epochs, or add it as a parameter';
  if (own(FUNCTIONS, withoutModule(name)))
    return `"${name}" is a function; write ${name}(...), or add it as a parameter`;
  const meant = closestName(name, [...parameters, ...assigned, ...CONSTANT_NAMES, 'True', 'False', 'None']);
  if (meant === undefined)
    return `"${name}" is unknown; add it as a parameter, or assign it on an earlier line`;
  return `"${name}" is unknown; did you mean ${parameters.includes(meant) ? referenceTo(meant) : meant}? If not, add it as a parameter`;
}

/** A fault inside a name such as `learning rate` or `l1-ratio` has one cause, whatever the parser made of its parts. */
function unquotedName(input: FormulaInput, { source, from }: Diagnostic): Diagnostic | undefined {
  const text = sourceText(input, source);
  for (const name of input.parameters) {
    const start = text.lastIndexOf(name, from);
    const to = start + name.length;
    if (start < 0 || to <= from || referenceTo(name) === name || /["'\w]/.test(text.charAt(start - 1)))
      continue;
    const message = `a formula cannot read this name as it is; write ${referenceTo(name)}, or rename the parameter`;
    return diagnose(input, source, { from: start, to }, message);
  }
  return undefined;
}

/** What is wrong with the formulas, and how many values the objective gives (0 if it cannot be read). */
export function checkFormulas(input: FormulaInput): { diagnostics: Diagnostic[]; objectives: number } {
  const scope = scopeOf(input);
  const diagnostics: Diagnostic[] = [];
  const objective = tryParse(input.spec.formula);
  const readable = !(objective instanceof FormulaError);
  const inherited = readable ? assignedNames(objective) : [];

  const add = (found: Diagnostic): void => {
    const fault = unquotedName(input, found) ?? found;
    const last = diagnostics.at(-1);
    if (last?.source !== fault.source || last.from !== fault.from) diagnostics.push(fault);
  };
  const check = (source: Diagnostic['source'], formula: Formula | FormulaError): void => {
    if (formula instanceof FormulaError) {
      add(diagnose(input, source, formula.span, formula.message));
      return;
    }
    // A constraint may use names that the broken objective assigns.
    if (!readable) return;
    for (const node of freeNamesIn(formula)) {
      if (diagnostics.length >= MOST_DIAGNOSTICS) return;
      if (meaningOf(node, scope) !== 'parameter' || scope.parameters.has(node.name)) continue;
      const message = unknownNameMessage(node, input.parameters, [...inherited, ...assignedNames(formula)]);
      add({ ...diagnose(input, source, node, message), unknownName: node.name });
    }
  };

  check('objective', objective);
  for (const [index, text] of input.constraints.entries()) check(index, parseConstraint(text, inherited));
  return { diagnostics, objectives: readable ? objective.results.length : 0 };
}
