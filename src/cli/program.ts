import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError } from '../core/errors.ts';
import { BAD_INPUT, tell } from './terminal.ts';

const COMMANDS = import.meta.glob<{ register(program: Command): void }>('./commands/*.ts');

/** Loading is most of a short job, so only a command that may be needed is loaded. Serving has no name, and lists them all. */
function commandsFor(word: string | undefined): (typeof COMMANDS)[string][] {
  if (word === '--version' || word === '-V') return [];
  const named = word !== 'serve' && COMMANDS[`./commands/${word}.ts`];
  return named ? [named] : Object.values(COMMANDS);
}

/** Does what `process.argv` asks, and sets the exit code. */
export async function runProgram(): Promise<void> {
  const program = new Command('parzen')
    .description('See, understand and debug hyperparameter search.')
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError('(add --help for the options)')
    .configureOutput({ writeErr: (text) => tell(text.replace(/\n$/, '')) })
    .exitOverride();
  const commands = await Promise.all(commandsFor(process.argv[2]).map((load) => load()));
  for (const { register } of commands) register(program);

  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
    } else if (error instanceof InputError) {
      tell(`parzen: ${error.message}`);
      process.exitCode = BAD_INPUT;
    } else {
      throw error;
    }
  }
}
