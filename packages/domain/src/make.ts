export const MAKES = [
  'hikvision',
  'dahua',
  'amcrest',
  'axis',
  'reolink',
  'uniview',
  'hanwha',
  'onvif',
] as const;
export type Make = (typeof MAKES)[number];

export const MAKE_NAMES: Record<Make, string> = {
  hikvision: 'Hikvision',
  dahua: 'Dahua',
  amcrest: 'Amcrest',
  axis: 'Axis',
  reolink: 'Reolink',
  uniview: 'Uniview',
  hanwha: 'Hanwha',
  onvif: 'Other, by ONVIF',
};

/** The paths of a make's main and sub streams. A channel is given only for a recorder's cameras. */
export function pathsOf(make: Exclude<Make, 'onvif'>, channel?: number): [string, string] {
  const number = channel ?? 1;
  switch (make) {
    case 'hikvision':
      return [`/Streaming/Channels/${number}01`, `/Streaming/Channels/${number}02`];
    case 'dahua':
    case 'amcrest': {
      const path = `/cam/realmonitor?channel=${number}&subtype=`;
      return [`${path}0`, `${path}1`];
    }
    case 'axis': {
      const path = '/axis-media/media.amp';
      return number === 1
        ? [path, `${path}?resolution=640x360`]
        : [`${path}?camera=${number}`, `${path}?camera=${number}&resolution=640x360`];
    }
    case 'reolink': {
      const path = `/Preview_${String(number).padStart(2, '0')}`;
      return [`${path}_main`, `${path}_sub`];
    }
    case 'uniview':
      return channel === undefined
        ? ['/media/video1', '/media/video2']
        : [`/unicast/c${channel}/s0/live`, `/unicast/c${channel}/s1/live`];
    case 'hanwha': {
      const sensor = number === 1 ? '' : `/${number - 1}`;
      return [`${sensor}/profile2/media.smp`, `${sensor}/profile3/media.smp`];
    }
  }
}
