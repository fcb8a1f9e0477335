import { join } from 'node:path';
import { type Database, lessonsFor } from '@banksman/db';
import { type Analyse, breachKey, type Finding, findingsOf, type Glimpse } from '@banksman/domain';
import { atFullSize } from '@banksman/pictures';
import { Watch } from '@banksman/tracking';
import { openVideo, readVideo } from '@banksman/video';
import type { Work } from './tasks.ts';

type Clearest = Pick<Finding, 'at' | 'width' | 'height'> & Pick<Glimpse, 'box' | 'clarity'>;

/** Finds the violations in an uploaded video, and the clearest frame of each. */
export function scanning(sql: Database, media: string, analyse: Analyse): Work<'upload'> {
  return async ({ path, request: { name, zones, calendar } }, onProgress) => {
    const video = await openVideo(join(media, path), name);
    const rules = { zones, calendar, lessons: await lessonsFor(sql, zones) };
    const watch = new Watch(rules, atFullSize(analyse));
    const clearest = new Map<string, Clearest>();
    let problem: string | null = null;
    let seconds = 0;
    const onDamage = ({ message }: Error) => {
      problem = `${message} The result covers only that part.`;
    };
    for await (const frame of readVideo(video, onDamage)) {
      const { analysed } = await watch.step(frame, frame.time);
      for (const glimpse of watch.glimpses) {
        const { box, clarity } = glimpse;
        const best = clearest.get(breachKey(glimpse));
        if (!best || (analysed && clarity > best.clarity)) {
          clearest.set(breachKey(glimpse), { box, clarity, at: frame.time, ...frame.source });
        }
      }
      seconds = frame.reached;
      onProgress(video.seconds ? seconds / video.seconds : 0);
    }
    const findings = findingsOf(watch.drain().breaches).flatMap((finding) => {
      const best = clearest.get(breachKey(finding));
      return best ? { ...finding, ...best } : [];
    });
    return { result: { seconds, tracks: watch.trackCount, findings }, problem };
  };
}
