import { messageOf } from '../src/request/engine-error.ts';
import { orderFollower } from '../src/model/cpu/threads/thread.ts';

const follow = orderFollower();

addEventListener('message', ({ data }) => void follow(data).catch(messageOf).then(postMessage));
addEventListener('messageerror', () => postMessage('a thread could not be given the shared memory'));
