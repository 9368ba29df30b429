import type { Command } from 'commander';
import { InputError, messageOf } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { mapValues } from '../../core/records.ts';
import { list, paramsSchema } from '../../core/schema/fields.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import type { Params } from '../../core/space/parameter.ts';
import { explainTrial } from '../../core/steps/explain.ts';
import { asDeclared } from '../../core/study/floats.ts';
import { parseJson } from '../../experiment/file.ts';
import { explanationJson, explanationText } from '../../explain/output.ts';
import { pruningOutput } from '../../explain/pruning/words.ts';
import { wholeNumber } from '../arguments.ts';
import { type InputOptions, readExperiment, withInput } from '../input.ts';
import { readText } from '../read-file.ts';
import { print, printJson } from '../terminal.ts';

interface ExplainOptions extends InputOptions {
  trial: number;
  at?: string;
  json?: boolean;
}

async function readPoints(path: string): Promise<Params[]> {
  const text = await readText(path);
  try {
    return parseWith(list(paramsSchema, LIMITS.trials, 'points'), parseJson(text));
  } catch (error) {
    throw new InputError(`--at needs a list of parameter objects, such as [{"x": 0.5}]: ${messageOf(error)}`);
  }
}

async function explain(file: string, options: ExplainOptions): Promise<void> {
  const experiment = await readExperiment(file, options);
  const given = options.at === undefined ? [] : await readPoints(options.at);
  const explanation = explainTrial(experiment, options.trial);
  const points = given.map((point) =>
    mapValues(point, (value, name) => asDeclared(explanation.stage.declared.get(name), value)),
  );
  const pruning = pruningOutput(experiment, explanation.number);
  if (options.json)
    return printJson({ ...(await explanationJson(explanation, points)), pruning: pruning?.json });
  print(await explanationText(experiment, explanation, points));
  if (pruning) print(`\n${pruning.text}`);
}

export function register(program: Command): void {
  withInput(program.command('explain').description('say why a trial was suggested, and why it was pruned'))
    .requiredOption(
      '--trial <n>',
      "the trial's number, from 0; it may be the next trial",
      wholeNumber(0, LIMITS.trials),
    )
    .option(
      '--at <points.json>',
      'a list of parameter objects at which to give log l and log g, or what gp expects',
    )
    .option('--json', 'print the decision as JSON')
    .action(explain);
}
