import json

import numpy as np

from banksman_training.coco import read_coco
from banksman_training.gear_labels import wearers_in
from banksman_training.gear_ssd import MISSING, UNSEEN, WORN
from banksman_training.model_labels import COLUMNS, apply_labels
from banksman_training.proposals import proposals_in

NAMES = ["person", "helmet", "no_helmet"]


def picture_of(folder, *boxes, names=NAMES):
    file = folder / "train.json"
    content = {
        "images": [{"id": 1, "file_name": "images/a.jpg", "width": 300, "height": 200}],
        "categories": [{"id": index, "name": name} for index, name in enumerate(names)],
        "annotations": [
            {"image_id": 1, "category_id": NAMES.index(name), "bbox": box} for name, box in boxes
        ],
    }
    file.write_text(json.dumps(content))
    return read_coco(file)[0]


def wearers_of(folder, *boxes, **options):
    return wearers_in(picture_of(folder, *boxes, **options))


def test_neighbours_keep_their_own_heads_and_a_carried_helmet_is_not_worn(tmp_path):
    wearers = wearers_of(
        tmp_path,
        *[("person", [x, 10, 50, 150]) for x in (0, 20, 200)],
        ("helmet", [15, 10, 20, 22]),
        ("no_helmet", [32, 10, 18, 22]),
        ("helmet", [215, 90, 20, 20]),
    )
    states = [wearer.items["helmet"].states for wearer in wearers]
    assert states == [{WORN}, {MISSING}, {WORN, MISSING, UNSEEN}]


def test_model_labels_fill_in_and_take_out(tmp_path):
    [wearer] = wearers_of(tmp_path, ("person", [0, 0, 50, 150]), ("helmet", [15, 0, 20, 22]))
    rows = [",".join(COLUMNS), f"{wearer.key},vest,worn,5,30,45,80", f"{wearer.key},helmet,unclear"]
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    apply_labels(tmp_path / "labels.csv", [wearer])
    assert wearer.items["vest"].states == {WORN}
    assert wearer.items["vest"].box.tolist() == [5, 30, 45, 80]
    assert wearer.items["helmet"].box is None


def test_where_only_helmets_are_boxed_someone_without_a_box_wears_none(tmp_path):
    people = [("person", [x, 10, 50, 150]) for x in (0, 100)]
    wearers = wearers_of(tmp_path, *people, ("helmet", [15, 10, 20, 22]), names=NAMES[:2])
    assert [wearer.items["helmet"].states for wearer in wearers] == [{WORN}, {MISSING, UNSEEN}]
    assert all(wearer.items["vest"].is_open for wearer in wearers)


def test_a_found_box_is_someone_a_part_of_them_or_nobody(tmp_path):
    picture = picture_of(tmp_path, ("person", [0, 0, 50, 150]), ("helmet", [15, 0, 20, 22]))
    boxes = np.array([[2, 0, 52, 140], [0, 100, 50, 150], [200, 0, 250, 150]], np.float32)
    proposals = proposals_in(picture, wearers_in(picture), boxes)
    assert [(one.fit, one.items["helmet"].states) for one in proposals] == [
        (1, {WORN}),
        (0, {WORN, MISSING, UNSEEN}),
        (0, {UNSEEN}),
    ]
