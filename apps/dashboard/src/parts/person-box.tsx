import { type Box, type Size, VERDICT_COLOURS, type Verdict } from '@banksman/domain';
import './person-box.css';

interface Props {
  box: Box;
  picture: Size;
  verdict: Verdict;
  label?: string;
}

/** A person's box, over a positioned parent that is exactly the size of the picture. */
export function PersonBox({ box: [x, y, width, height], picture, verdict, label }: Props) {
  const style = {
    left: `${(100 * x) / picture.width}%`,
    top: `${(100 * y) / picture.height}%`,
    width: `${(100 * width) / picture.width}%`,
    height: `${(100 * height) / picture.height}%`,
    color: VERDICT_COLOURS[verdict],
  };
  return (
    <span
      className="person-box"
      style={style}
      data-verdict={verdict}
      data-at-top={y < picture.height * 0.07}
      data-at-right={x > picture.width * 0.75}
    >
      {label && <span style={{ background: VERDICT_COLOURS[verdict] }}>{label}</span>}
    </span>
  );
}
