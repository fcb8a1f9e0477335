import { addCamera, changingCameras, listViolations, takeLease } from '@banksman/db';
import { parseCameraAddress } from '@banksman/domain';
import { SecretBox } from '@banksman/service';

/**
 * A new camera's three observations of one violation: it opens, goes on, and ends. Each has a
 * snapshot, of which the second is the clearest.
 */
export async function story(sql, folder, start = 1_800_000_000) {
  const streams = { main: parseCameraAddress('rtsp://127.0.0.1:1/'), sub: null };
  const cameraId = await changingCameras(sql, (transaction) =>
    addCamera(transaction, new SecretBox(folder), { name: 'Gate', streams }),
  );
  const lease = await takeLease(sql, cameraId);
  const minutes = [{ minute: 60 * Math.floor(start / 60), seconds: 5 }];
  const name = { track: 1, zone: 'Yard', kind: 'no_vest' };
  const breach = { ...name, severity: 'low', start, box: [1, 2, 3, 4.5], minutes };
  const source = { width: 640, height: 360 };
  const observations = [1, 2, 3].map((sequence) => ({
    cameraId,
    lease,
    sequence,
    source,
    breaches: [
      { ...breach, last: start + 5 * sequence, isNew: sequence === 1, ended: sequence === 3 },
    ],
    exposure: [{ ...minutes[0], zone: 'Yard', item: 'vest', verdict: 'missing' }],
    coverage: minutes,
  }));
  const snapshots = [5, 9, 7].map((clarity) => {
    const glimpses = [{ ...name, clarity, box: [1, 2, 3, clarity] }];
    return [{ path: `${cameraId}-${clarity}.jpg`, time: start, source, glimpses }];
  });
  const violations = async () => (await listViolations(sql, { cameraId, limit: 10 })).items;
  return { cameraId, observations, snapshots, violations };
}
