import { expect, test } from 'vitest';
import { linkTo } from '../../src/formats/link/write.ts';
import { COURSE } from '../../src/lessons/course/course.ts';
import { lessonWithId } from '../../src/lessons/lookup.ts';
import { openInPlayground } from '../../src/ui/views/lessons/navigation.ts';
import { openLink } from '../support/links.ts';
import { driven } from '../workspace/tab.ts';

test.each([...COURSE.keys()])('the end of %s opens in the playground, and has a link there', async (id) => {
  const { stages } = lessonWithId(id);
  const tab = driven();
  tab.openStage({ id, stage: stages.length - 1 });
  tab.abandonRun();
  openInPlayground(tab.workspace, stages.at(-1));
  const { experiment, viewState } = tab.now();
  const opened = await openLink((await linkTo(experiment, viewState)).fragment);
  expect(opened.viewState.view).toBe(['seeds', 'explore'].includes(id) ? 'race' : 'explore');
  expect(opened.viewState.lesson).toBeUndefined();
});
