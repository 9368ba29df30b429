import { parentPort, workerData } from 'node:worker_threads';
import { takeTasks } from './tasks.ts';

parentPort?.postMessage(await takeTasks(workerData.work, workerData.next));
