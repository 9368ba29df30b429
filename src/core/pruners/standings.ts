import { partitionPoint } from '../sorted.ts';

/** What the trials reported at each of some steps, as losses. */
export class Standings {
  private readonly byStep = new Map<number, { trial: number; loss: number }[]>();

  add(step: number, trial: number, loss: number): void {
    const peers = this.byStep.get(step) ?? [];
    peers.splice(
      partitionPoint(peers, (peer) => peer.loss <= loss),
      0,
      { trial, loss },
    );
    this.byStep.set(step, peers);
  }

  /** Those of the trials up to `newest`, best first. */
  at(step: number, newest: number): { trial: number; loss: number }[] {
    return (this.byStep.get(step) ?? []).filter(({ trial }) => trial <= newest);
  }
}
