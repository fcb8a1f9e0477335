import { pause } from '@banksman/service';
import { expect, test } from 'vitest';
import { Logins } from './logins.ts';

function recorder() {
  const logins = new Logins();
  const state = { tries: 0, open: 0, mostOpen: 0, isRight: false };
  const connect = async (accepted) => {
    state.tries += 1;
    await pause(0.001);
    if (state.isRight) {
      accepted();
      state.mostOpen = Math.max(state.mostOpen, ++state.open);
      await pause(0.3);
    }
    return { message: 'Ended', refusedLogin: !state.isRight };
  };
  const login = (channel) => logins.of(`rtsp://admin:guess@127.0.0.1/${channel}`);
  const all = () =>
    Promise.all(
      Array.from({ length: 40 }, (_, channel) =>
        login(channel).use(connect, new AbortController().signal),
      ),
    );
  return { state, all, login };
}

test("a recorder's channels do not lock its account, and one more try can be asked for", async () => {
  const { state, all, login } = recorder();
  expect((await all()).every(({ refusedLogin }) => refusedLogin)).toBe(true);
  await all();
  expect(state.tries).toBe(3);
  login(1).forgive();
  await all();
  expect(state.tries).toBe(4);
});

test('with the right password they all connect together', async () => {
  const { state, all } = recorder();
  state.isRight = true;
  await all();
  expect(state.mostOpen).toBe(40);
});
