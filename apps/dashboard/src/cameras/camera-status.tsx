import type { Camera } from '@banksman/domain';
import { CircleCheck, CircleDashed, TriangleAlert, VideoOff } from 'lucide-react';

const LOOKS = {
  online: { Icon: CircleCheck, text: 'Online' },
  connecting: { Icon: CircleDashed, text: 'Connecting' },
  offline: { Icon: VideoOff, text: 'Offline' },
};
const NOT_ANALYSED = { Icon: TriangleAlert, text: 'Not analysed' };

export function CameraStatus({ camera: { status, problem } }: { camera: Camera }) {
  const { Icon, text } = status === 'online' && problem ? NOT_ANALYSED : LOOKS[status];
  return (
    <span className={problem ? 'status caution' : 'status'}>
      <Icon size={15} /> {text}
    </span>
  );
}

export function DemoTag({ demo }: Pick<Camera, 'demo'>) {
  return demo && <span className="tag">{demo === 'simulated' ? 'Simulated' : 'Recording'}</span>;
}
