import json

from banksman_training.gear_labels import read_wearers
from banksman_training.gear_ssd import MISSING, UNSEEN, WORN
from banksman_training.model_labels import COLUMNS, apply_labels

NAMES = ["person", "helmet", "no_helmet"]


def wearers_of(folder, *boxes):
    file = folder / "train.json"
    content = {
        "images": [{"id": 1, "file_name": "images/a.jpg", "width": 300, "height": 200}],
        "categories": [{"id": index, "name": name} for index, name in enumerate(NAMES)],
        "annotations": [
            {"image_id": 1, "category_id": NAMES.index(name), "bbox": box} for name, box in boxes
        ],
    }
    file.write_text(json.dumps(content))
    return read_wearers(file)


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
