import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/harness/scratch.ts';
import { mapClasses } from './class-names.ts';
import { readSet } from './read-set.ts';

const scratch = scratchFolder();
const blank = (width, height) =>
  sharp({ create: { width, height, channels: 3, background: 'grey' } });
const PICTURE = await blank(200, 100).jpeg().toBuffer();
let made = 0;

function folderOf(files) {
  const folder = join(scratch, `test set ${++made}`);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

// Every export below holds the same labels: a hard hat and a bare chest, in each picture.
const coco = (name, width = 200) =>
  JSON.stringify({
    images: [{ id: 0, file_name: name, width, height: 100 }],
    categories: ['site-gear', 'Hardhat', 'NO-Safety Vest'].map((name, id) => ({ id, name })),
    annotations: [
      { image_id: 0, category_id: 1, bbox: [20, 10, 40, 20] },
      { image_id: 0, category_id: 2, bbox: [100, 40, 50, 40] },
    ],
  });
const object = (
  name,
  left,
  top,
  right,
  bottom,
) => `<object><name>${name}</name><difficult>0</difficult>
  <bndbox><xmin>${left}</xmin><ymin>${top}</ymin><xmax>${right}</xmax><ymax>${bottom}</ymax></bndbox></object>`;
const voc = (name) => `<?xml version="1.0"?><annotation><filename>${name}</filename>
  <size><width>200</width><height>100</height></size>
  ${object('Hardhat', 20, 10, '60.0', 30)}${object('NO-Safety Vest', 100, 40, 150, 80)}</annotation>`;
const YOLO = '0 0.2 0.2 0.2 0.2\n1 0.625 0.6 0.25 0.4\n';
const NAMES = 'Hardhat\nNO-Safety Vest\n';

const EXPORTS = {
  'Roboflow COCO': {
    'train/_annotations.coco.json': coco('a.jpg'),
    'train/a.jpg': PICTURE,
    'valid/_annotations.coco.json': coco('b.jpg'),
    'valid/b.jpg': PICTURE,
  },
  'Roboflow VOC': {
    'train/a_jpg.rf.1.xml': voc('a_jpg.rf.1.jpg'),
    'train/a_jpg.rf.1.jpg': PICTURE,
    'valid/b.xml': voc('renamed since.jpg'),
    'valid/b.jpg': PICTURE,
  },
  'Roboflow YOLO': {
    'data.yaml': "train: ../train/images\nnc: 2\nnames: ['Hardhat', 'NO-Safety Vest']\n",
    'README.roboflow.txt': 'Exported today.',
    'train/labels/a.txt': YOLO,
    'train/images/a.jpg': PICTURE,
    'valid/labels/a.txt': '0 0.1 0.1 0.3 0.1 0.3 0.3 0.1 0.3\n1 0.5 0.4 0.75 0.4 0.6 0.8',
    'valid/images/a.jpg': PICTURE,
  },
  'CVAT COCO': {
    'annotations/instances_Train.json': coco('frame_0.PNG'),
    'annotations/instances_Validation.json': coco('frame_0.PNG'),
    'images/Train/frame_0.PNG': PICTURE,
    'images/Validation/frame_0.PNG': PICTURE,
  },
  'CVAT VOC': {
    'labelmap.txt': 'Hardhat:0,0,0::',
    'Annotations/a.xml': voc('a.jpg'),
    'Annotations/b.xml': voc('b.jpg'),
    'JPEGImages/a.jpg': PICTURE,
    'JPEGImages/b.jpg': PICTURE,
    'ImageSets/Main/Train.txt': 'a\n',
    'ImageSets/Main/Validation.txt': 'b\n',
  },
  'CVAT YOLO': {
    'obj.names': NAMES,
    'train.txt': 'data/obj_train_data/a.jpg\n',
    'obj_train_data/a.txt': YOLO,
    'obj_train_data/a.jpg': PICTURE,
    'obj_valid_data/a.txt': YOLO,
    'obj_valid_data/a.jpg': PICTURE,
  },
  'CVAT Ultralytics': {
    'data.yaml': 'names:\n  0: Hardhat\n  1: NO-Safety Vest\n',
    'labels/train/a.txt': YOLO,
    'images/train/a.jpg': PICTURE,
    'labels/val/a.txt': YOLO,
    'images/val/a.jpg': PICTURE,
  },
  'Label Studio COCO': {
    'result.json': coco('..\\..\\label-studio\\media\\upload\\1\\3f-a.jpg'),
    'images/3f-a.jpg': PICTURE,
  },
  'Label Studio VOC': { 'Annotations/3f-a.xml': voc('3f-a.jpg'), 'images/3f-a.jpg': PICTURE },
  'Label Studio YOLO, saved on Windows': {
    'classes.txt': `\uFEFF${NAMES.replaceAll('\n', '\r\n')}`,
    'notes.json': '{"categories": []}',
    'labels/3f-a.txt': `\r\n${YOLO.replaceAll('.', ',').replaceAll(' ', '\t').replaceAll('\n', ' \r\n')}`,
    'images/3f-a.JPG': PICTURE,
    '__MACOSX/labels/._3f-a.txt': 'rubbish',
  },
};

test.each(Object.entries(EXPORTS))('reads %s', async (_, files) => {
  const { classes, pictures } = await readSet(folderOf(files));
  const count = Object.values(files).filter((content) => content === PICTURE).length;
  expect(classes).toEqual(['helmet', 'no_vest']);
  expect(new Set(pictures.map(({ path }) => path)).size).toBe(count);
  expect(pictures.filter(({ split }) => split === 'val')).toHaveLength(count - 1);
  for (const { labels } of pictures) {
    expect(labels.map(({ name, box }) => [name, ...box.map(Math.round)])).toEqual([
      ['helmet', 20, 10, 40, 20],
      ['no_vest', 100, 40, 50, 40],
    ]);
  }
});

const yolo = (text) => ({ 'classes.txt': NAMES, 'a.txt': text, 'a.jpg': PICTURE });
const withPicture = (name, text) => ({ [name]: text, 'a.jpg': PICTURE });

test.each([
  [yolo(`${YOLO}0 0.5 0.5`), /a.txt, line 3, is not "class x y width height"/],
  [yolo('2 0.5 0.5 0.1 0.1'), /a.txt, line 1, has class 2, which .*classes.txt does not name/],
  [yolo('0 40 20 40 20'), /a.txt, line 1, is not in fractions/],
  [{ ...yolo(YOLO), 'b.txt': YOLO }, /b.txt: its picture b does not exist/],
  [withPicture('a.txt', YOLO), /no data.yaml, classes.txt or obj.names/],
  [withPicture('a.xml', voc('a.jpg').slice(0, -9)), /a.xml is not XML/],
  [withPicture('a.xml', voc('a.jpg').replace('>150<', '>wide<')), /a.xml .*object.1.bndbox.xmax/],
  [withPicture('a.xml', voc('a.jpg').replace('>150<', '>90<')), /a.xml: the box .* negative size/],
  [withPicture('a.json', coco('a.jpg', 400)), /a.json: labels were drawn on 400×100/],
  [{ ...withPicture('a.json', coco('a.jpg')), 'b.json': coco('a.jpg') }, /label the same pictures/],
  [{ 'a.jpg': PICTURE }, /holds no COCO, Pascal VOC or YOLO labels/],
])('names the file of a bad label: %#', async (files, cause) => {
  await expect(readSet(folderOf(files))).rejects.toThrow(cause);
});

test('measures YOLO boxes on the upright picture, and leaves out one that nobody labelled', async () => {
  const turned = await blank(100, 200).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const { pictures } = await readSet(
    folderOf({ ...yolo(YOLO), 'a.jpg': turned, 'b.jpg': PICTURE }),
  );
  expect(pictures.map(({ path, labels }) => [basename(path), labels[1].box[0]])).toEqual([
    ['a.jpg', 100],
  ]);
});

test('knows the usual class names, and takes the user’s word for the rest', () => {
  const names = [
    'Person',
    'hard_hat',
    'NO-Hardhat',
    'Safety Vest',
    'without vest',
    'head',
    'nose',
    'no-person',
  ];
  expect([...mapClasses(names, []).values()]).toEqual([
    'person',
    'helmet',
    'no_helmet',
    'vest',
    'no_vest',
  ]);
  const mapped = mapClasses(names, ['HEAD=no_helmet', 'person=none']);
  expect([mapped.get('head'), mapped.get('Person')]).toEqual(['no_helmet', null]);
  expect(() => mapClasses(names, ['hat=helmet'])).toThrow(/the set's classes are Person, /);
  expect(() => mapClasses(names, ['head=cap'])).toThrow(/one of person, helmet/);
});
