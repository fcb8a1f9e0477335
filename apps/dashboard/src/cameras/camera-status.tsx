import { type Camera, FAULT_NAMES } from '@banksman/domain';
import { CircleCheck, CircleDashed, CirclePause, TriangleAlert, VideoOff } from 'lucide-react';

const LOOKS = {
  online: { Icon: CircleCheck, text: 'Online' },
  connecting: { Icon: CircleDashed, text: 'Connecting' },
  offline: { Icon: VideoOff, text: 'Offline' },
  paused: { Icon: CirclePause, text: 'Paused' },
};

export function CameraStatus({ camera: { status, problem, health } }: { camera: Camera }) {
  const [fault] = health.faults;
  const warning = status === 'online' && (fault ? FAULT_NAMES[fault] : problem && 'Not analysed');
  const { Icon, text } = warning ? { Icon: TriangleAlert, text: warning } : LOOKS[status];
  return (
    <span className={problem || warning ? 'status caution' : 'status'}>
      <Icon size={15} /> {text}
    </span>
  );
}

export function DemoTag({ demo }: Pick<Camera, 'demo'>) {
  return demo && <span className="tag">{demo === 'simulated' ? 'Simulated' : 'Recording'}</span>;
}
