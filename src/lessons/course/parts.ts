import { GALLERY } from '../../objectives/gallery/gallery.ts';
import { float, formula, type Plan } from '../../objectives/gallery/problem.ts';

export const paragraphs = (...texts: string[]): string => texts.join('\n\n');

export const tex = String.raw;

export const SQUARE = { x: float(-5, 5), y: float(-5, 5) };

/** The first three lessons search the same curve, first by hand and then through TPE's eyes. */
export const TWO_DIPS = formula(
  'shallow = 2.2 * exp(-(x - 2)**2 / 1.5)',
  'deep = 5 * exp(-(x - 7.3)**2 / 1.6)',
  '6 - shallow - deep + 0.3 * sin(3 * x)',
);

export function example(id: string): Plan {
  const problem = GALLERY.find((known) => known.id === id);
  if (!problem) throw new Error(`The gallery has no problem "${id}".`);
  return problem.plan;
}

export const PAPERS = {
  tpe: 'Bergstra, Bardenet, Bengio and Kégl (2011). Algorithms for Hyper-Parameter Optimization. Advances in Neural Information Processing Systems 24.',
  components:
    'Watanabe (2023). Tree-Structured Parzen Estimator: Understanding Its Algorithm Components and Their Roles for Better Empirical Performance. arXiv:2304.11127.',
  random:
    'Bergstra and Bengio (2012). Random Search for Hyper-Parameter Optimization. Journal of Machine Learning Research 13, 281–305.',
  improvement:
    'Jones, Schonlau and Welch (1998). Efficient Global Optimization of Expensive Black-Box Functions. Journal of Global Optimization 13, 455–492.',
  likelihoodFree:
    'Song, Yu, Neiswanger and Ermon (2022). A General Recipe for Likelihood-free Bayesian Optimization. arXiv:2206.13035.',
  review:
    'Shahriari, Swersky, Wang, Adams and de Freitas (2016). Taking the Human Out of the Loop: A Review of Bayesian Optimization. Proceedings of the IEEE 104(1), 148–175.',
  cma: 'Hansen (2016). The CMA Evolution Strategy: A Tutorial. arXiv:1604.00772.',
  hyperband:
    'Li, Jamieson, DeSalvo, Rostamizadeh and Talwalkar (2018). Hyperband: A Novel Bandit-Based Approach to Hyperparameter Optimization. Journal of Machine Learning Research 18(185), 1–52.',
  selection:
    'Cawley and Talbot (2010). On Over-fitting in Model Selection and Subsequent Selection Bias in Performance Evaluation. Journal of Machine Learning Research 11, 2079–2107.',
  table:
    'Klein and Hutter (2019). Tabular Benchmarks for Joint Architecture and Hyperparameter Optimization. arXiv:1905.04970.',
};
