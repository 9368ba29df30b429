import { partitionPoint } from '../sorted.ts';

/** What the trials reported at each of some steps, as losses. */
export class Standings {
  private readonly byStep = new Map<number, { trial: number; loss: number }[]>();
  private latest = -1;

  add(step: number, trial: number, loss: number): void {
    const peers = this.byStep.get(step) ?? [];
    peers.splice(
      partitionPoint(peers, (peer) => peer.loss <= loss),
      0,
      { trial, loss },
    );
    this.byStep.set(step, peers);
    this.latest = Math.max(this.latest, trial);
  }

  /** Those of the trials up to `newest`, best first. The list holds until the next `add`. */
  at(step: number, newest: number): readonly { trial: number; loss: number }[] {
    const peers = this.byStep.get(step) ?? [];
    return this.latest <= newest ? peers : peers.filter(({ trial }) => trial <= newest);
  }
}
