import { test } from 'vitest';
import { expectPasses } from '../support/python.ts';

// e2e/notebooks.spec.ts has the widget in real notebooks.
test('show, in a script and in an executed notebook', () => expectPasses('notebook', 'adaptor/test_show.py'));
