import type { Page } from '@playwright/test';
import { plotted } from '../support.ts';

/** The numbers that a part quotes, in order, read from its plots. `null` stands for one that no plot shows. */
type Reading = (plots: (name: string) => Promise<Plot>) => Promise<(number | string | null)[]>;

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const least = (dots) => Math.min(...dots.map(({ y }) => y));
const lowest = (dots) => dots.find(({ y }) => y === least(dots));

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

class Plot {
  constructor({ data, layout }) {
    Object.assign(this, { data, layout });
  }

  /** The points of the named traces; without a name, of all trials that the decision saw. */
  dots(...names) {
    return this.data
      .filter(({ name, meta }) =>
        names.length > 0 ? names.includes(name) : meta === 'trials' && name !== 'selected',
      )
      .flatMap(({ x, y, customdata, hovertext }) =>
        x.map((at, index) => ({ x: at, y: y[index], trial: customdata?.[index], text: hovertext?.[index] })),
      );
  }

  peak(name) {
    return this.dots(name).toSorted((a, b) => b.y - a.y)[0].x;
  }

  shape(name) {
    return this.layout.shapes.find((shape) => shape.name === name);
  }
}

const of =
  (name: string, read: (plot: Plot) => (number | string | null)[]): Reading =>
  async (plots) =>
    read(await plots(name));

const nothing: Reading = async () => [];

/** `wins:NAME` and `median:NAME`, from where each seed ended. */
const race = (...facts: string[]): Reading =>
  of('race-finals', ({ data }) => {
    const lanes = data.filter(({ mode }) => mode === 'markers');
    return facts.map((fact) => {
      const [kind, name] = fact.split(':');
      const own = lanes.find((lane) => lane.name === name)?.x ?? lanes[0].x;
      if (kind === 'seeds') return own.length;
      if (kind === 'median') return median(own);
      return own.filter((value, seed) => lanes.every(({ x }) => x === own || value < x[seed])).length;
    });
  });

/** The kernels' widths, by the formula that the lesson prints. */
function widths(dots) {
  const xs = dots.map(({ x }) => x).sort((a, b) => a - b);
  return xs.map((x, at) => Math.max(x - (xs[at - 1] ?? x), (xs[at + 1] ?? x) - x, 10 / (xs.length + 2)));
}

const gain = (plot) => mean(plot.dots('below').map(({ y }) => plot.shape('cut').y0 - y));
const valueIn = ({ text }) => Number(/(?:gave|:) ([^\s<]+)/.exec(text)[1]);
const before = (plot, count) => plot.dots().filter(({ trial }) => trial < count);
const after = (plot, count) => plot.dots().filter(({ trial }) => trial >= count);

export const NUMBERS: Record<string, Reading[]> = {
  optimiser: [
    of('hunt', (plot) => [
      least(plot.dots('you')),
      ...['Random search', 'TPE'].map((name) => Math.min(...plot.dots(name).map(valueIn))),
      null,
      null,
    ]),
  ],
  split: [
    of('densities', (plot) => [plot.dots('below').length, plot.dots('above').length]),
    of('kernels', (plot) => {
      const [good, rest] = [widths(plot.dots('below')), widths(plot.dots('above'))];
      return [Math.min(...rest), Math.max(...rest), good.length, Math.min(...good)];
    }),
  ],
  ratio: [
    of('guess', (plot) => {
      const nearest = (x) =>
        [...'ABCD'].toSorted((a, b) => Math.abs(plot.shape(a).x0 - x) - Math.abs(plot.shape(b).x0 - x))[0];
      return [nearest(plot.dots('winner')[0].x), nearest(plot.peak('l'))];
    }),
    of('densities', (plot) => [plot.dots('winner')[0].x, plot.peak('l/g'), plot.peak('l')]),
  ],
  improvement: [
    of('improvement', (plot) => [
      least(plot.dots('above')),
      plot.dots('below').length,
      gain(plot),
      plot.dots('above').length,
    ]),
    of('expected', (plot) => [plot.peak('expected improvement'), plot.peak('l/g'), gain(plot)]),
  ],
  ranges: [
    of('densities', (plot) => [
      plot.dots().length,
      after(plot, 40).length,
      after(plot, 40).filter(({ x }) => x > 1).length,
      least(before(plot, 40)),
      least(plot.dots()),
    ]),
    async (plots) => {
      const plot = await plots('map-2');
      const values = plot.dots().map(({ x, y }) => (x - 1.6) ** 2 + 0.1 * (Math.log10(y) + 2) ** 2);
      const tally = [Math.max(...after(plot, 40).map(({ x }) => x)), Math.min(...values)];
      return [
        ...tally,
        ...(await race('wins:Frontier TPE', 'seeds', 'wins:TPE', 'wins:Stock Optuna')(plots)),
      ];
    },
    of('densities', (plot) => [
      plot.dots('left-out').length,
      plot.dots('below', 'above').length,
      plot.dots().length,
    ]),
  ],
  seeds: [
    of('best-1', (plot) => [least(plot.dots())]),
    race('wins:TPE', 'wins:Random search', 'median:TPE', 'median:Random search'),
    race('wins:Random search', 'wins:TPE'),
  ],
  joint: [nothing, of('best-1', (plot) => [median(after(plot, 100).map(({ y }) => y))])],
  gp: [
    async (plots) => [
      (await plots('versus-gp')).dots('winner')[0].x,
      (await plots('versus-tpe')).dots('winner')[0].x,
    ],
    race('wins:GP', 'wins:TPE', 'median:GP', 'median:TPE'),
    of('map', (plot) => [plot.dots().length / 6, null]),
    of('best', (plot) => [least(before(plot, 60)), least(plot.dots()), null]),
  ],
  pruning: [
    of('curves-1', (plot) => [
      plot.dots('plain', 'pruned').reduce((epochs, { x }) => epochs + x, 0),
      least(plot.dots('plain')),
    ]),
    of('rungs-1', (plot) => [null, least(plot.dots('below'))]),
    of('rungs', (plot) => [Number(plot.layout.xaxis.ticktext[0]), null]),
    race('median:Hyperband', 'median:Halving from 9', 'median:Halving from 1', 'median:No pruner'),
  ],
  explore: [
    race('wins:Exploit', 'seeds', 'wins:Balanced', 'wins:Explore'),
    race('wins:Balanced', 'wins:Exploit', 'wins:Explore', 'median:Exploit'),
  ],
  climb: [
    // The first climb ends at (3, 4).
    of('map', (plot) => [valueIn(plot.dots().find(({ x, y }) => x === 3 && y === 4))]),
    of('densities', (plot) => {
      const highest = (dots) => dots.toSorted((a, b) => b.y - a.y)[0];
      return [
        highest(plot.dots().filter(({ x }) => x <= 8)).y,
        highest(plot.dots()).y,
        highest(plot.dots()).x,
      ];
    }),
  ],
  stepwise: Array(2).fill(of('best-1', (plot) => [least(plot.dots()), plot.dots().length])),
  'real-world': [
    of('densities-1', (plot) => [least(plot.dots()), lowest(plot.dots()).x]),
    async (plots) => [
      (await plots('densities')).dots().filter(({ text }) => text.includes('momentum')).length,
      Number(/all (\d+)/.exec((await plots('tree')).layout.annotations[0].text)[1]),
    ],
    of('map', (plot) => [
      plot.dots('infeasible').length,
      plot.dots().length,
      Math.min(
        ...plot
          .dots('below', 'selected')
          .filter(({ x, y }) => x + y <= 2)
          .map(({ x, y }) => (x - 2) ** 2 + (y - 2) ** 2),
      ),
    ]),
    async () => [null],
  ],
  lucky: [
    of('reruns', (plot) => {
      const [best, again] = [least(plot.dots('plain')), plot.dots('reruns').map(({ y }) => y)];
      return [again.filter((value) => value > best).length, mean(again), best];
    }),
    of('held-out', (plot) => {
      const [chosen] = plot.dots('models').toSorted((a, b) => a.x - b.x);
      return [
        chosen.x,
        chosen.y,
        plot.dots('models').filter(({ y }) => y < chosen.y).length,
        mean(plot.dots('first').map(({ x, y }) => y - x)),
      ];
    }),
  ],
  debug: [
    nothing,
    of('best', (plot) => {
      const [first, now] = [least(before(plot, 30)), least(plot.dots())];
      return [first, now, 100 * (1 - now / first)];
    }),
    race('wins:Self-widening', 'median:Self-widening', 'median:Fixed bounds'),
  ],
};

/** As the text would write them. */
export async function numbersPlotted(page: Page, read: Reading) {
  const numbers = await read(async (name) => new Plot(await plotted(page, name)));
  return numbers.map((value) => (typeof value === 'number' ? Number(value.toPrecision(3)) : value));
}

/** Those of the last variant's tally, and then the explanation's. */
export async function numbersQuoted(page: Page) {
  const texts = await page.locator('.lesson-side:last-child > header b').allTextContents();
  texts.push(...(await page.locator('.lesson-why b').allTextContents()));
  return texts.map((text) => (Number.isNaN(Number(text)) ? text : Number(text)));
}
