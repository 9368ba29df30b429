import type { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { Channel } from '../protocol/channel.ts';
import { Sessions } from '../protocol/requests.ts';
import { divertTo } from '../terminal.ts';

async function answerRequests(): Promise<void> {
  const channel = new Channel();
  const sessions = new Sessions(channel);
  divertTo((message) => channel.send({ message }));
  for (;;) {
    try {
      const message = await channel.receive();
      if (!message) return sessions.close();
      channel.send(await sessions.answer(message));
      // A run that was cut short may still be waiting for a trial, and would take the next request for its result.
      if (message.op === 'tune') return void process.stdin.destroy();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      channel.send({ error: error.message });
    }
  }
}

export function register(program: Command): void {
  program
    .command('protocol')
    .description(
      'serve the samplers and the tuner to another program, in JSON lines on standard input and output',
    )
    .action(answerRequests);
}
