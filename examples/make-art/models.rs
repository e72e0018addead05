//! Each stands on its origin and faces -Z. An island or a raft has its top there.

use crate::glb::Glb;
use crate::shapes::Shape;

const CORAL: &str = "#ff6f52";
const CREAM: &str = "#fff3e0";
const INK: &str = "#27304a";
const GOLD: &str = "#ffcf40";
const WOOD: &str = "#9a6238";

fn ball(radius: f32) -> Shape {
    Shape::rounded([radius * 2.0; 3], radius)
}

fn hero() -> Glb {
    let mut hero = Glb::default();
    let eye = |x| (Shape::rounded([0.07, 0.13, 0.05], 0.024).at([x, 0.44, -0.3]), "#8ff5ff");
    let ear = |x: f32| {
        (Shape::turned(&[(0.13, 0.0), (0.0, 0.26)], 8).tilted([0.0, 0.0, -x * 70.0]).at([x, 0.66, 0.0]), CORAL)
    };
    let body = [
        (Shape::rounded([0.66, 0.7, 0.56], 0.22).at([0.0, 0.35, 0.0]), CORAL),
        (Shape::rounded([0.48, 0.3, 0.2], 0.09).at([0.0, 0.44, -0.21]), INK),
        (Shape::rounded([0.42, 0.36, 0.2], 0.07).at([0.0, 0.33, 0.31]), "#2f7ce8"),
        (ball(0.05).at([0.0, 0.38, 0.41]), GOLD),
        eye(-0.1),
        eye(0.1),
        ear(-0.19),
        ear(0.19),
    ];
    let body = hero.node("Body", None, [0.0, 0.26, 0.0], &body);
    let arm = [(Shape::rounded([0.14, 0.32, 0.14], 0.07).at([0.0, -0.12, 0.0]), CREAM)];
    let leg = [
        (Shape::rounded([0.14, 0.3, 0.14], 0.06).at([0.0, -0.12, 0.0]), CREAM),
        (Shape::rounded([0.2, 0.13, 0.3], 0.06).at([0.0, -0.255, -0.04]), INK),
    ];
    let [left_arm, right_arm] =
        [("Left arm", -0.38), ("Right arm", 0.38)].map(|(name, x)| hero.node(name, Some(body), [x, 0.36, 0.0], &arm));
    let [left_leg, right_leg] =
        [("Left leg", -0.15), ("Right leg", 0.15)].map(|(name, x)| hero.node(name, None, [x, 0.32, 0.0], &leg));
    let up = |y| [0.0, y, 0.0];
    let swing = |x| [x, 0.0, 0.0];
    let spread = |z| [0.0, 0.0, z];
    hero.clip(
        "idle",
        1.8,
        &[
            (body, true, &[up(0.26), up(0.235)]),
            (left_arm, false, &[spread(-8.0), spread(-16.0)]),
            (right_arm, false, &[spread(8.0), spread(16.0)]),
        ],
    );
    let ahead = &[swing(50.0), swing(-50.0)];
    let behind = &[swing(-50.0), swing(50.0)];
    hero.clip(
        "run",
        0.42,
        &[
            (body, true, &[up(0.24), up(0.31), up(0.24), up(0.31)]),
            (body, false, &[[-9.0, 0.0, 4.0], [-9.0, 0.0, -4.0]]),
            (left_leg, false, ahead),
            (right_leg, false, behind),
            (left_arm, false, behind),
            (right_arm, false, ahead),
        ],
    );
    hero.clip(
        "jump",
        0.4,
        &[
            (left_arm, false, &[spread(-140.0), spread(-120.0)]),
            (right_arm, false, &[spread(140.0), spread(120.0)]),
            (left_leg, false, &[swing(40.0)]),
            (right_leg, false, &[swing(-30.0)]),
        ],
    );
    hero
}

fn coin() -> Glb {
    let upright = |shape: Shape| shape.tilted([90.0, 0.0, 0.0]).at([0.0, 0.3, 0.0]);
    let rim = Shape::turned(
        &[
            (0.21, -0.03),
            (0.23, -0.06),
            (0.28, -0.06),
            (0.3, -0.03),
            (0.3, 0.03),
            (0.28, 0.06),
            (0.23, 0.06),
            (0.21, 0.03),
        ],
        20,
    );
    let face = Shape::turned(&[(0.0, -0.03), (0.22, -0.03), (0.22, 0.03), (0.0, 0.03)], 20);
    let mark = Shape::turned(&[(0.0, -0.08), (0.12, -0.03), (0.12, 0.03), (0.0, 0.08)], 4).tilted([0.0, 45.0, 0.0]);
    Glb::of("Coin", &[(upright(rim), GOLD), (upright(face), "#f5a623"), (upright(mark), GOLD)])
}

fn island() -> Glb {
    let rock = Shape::turned(&[(0.0, -3.3), (0.9, -2.7), (1.75, -1.7), (1.95, -1.0)], 7);
    let earth = Shape::rounded([3.76, 1.1, 3.76], 0.4).at([0.0, -0.75, 0.0]);
    Glb::of(
        "Island",
        &[
            (Shape::rounded([4.0, 0.44, 4.0], 0.2).at([0.0, -0.22, 0.0]), "#72c850"),
            (earth, "#b9794a"),
            (rock, "#8d7f86"),
        ],
    )
}

fn raft() -> Glb {
    let planks = (0..5).map(|index| {
        (
            Shape::rounded([3.0, 0.2, 0.56], 0.05).at([0.0, -0.1, index as f32 * 0.6 - 1.2]),
            ["#e2a862", "#d4974f"][index % 2],
        )
    });
    let beams = [-1.0, 1.0].map(|x| (Shape::rounded([0.3, 0.24, 3.1], 0.06).at([x, -0.3, 0.0]), WOOD));
    Glb::of("Raft", &planks.chain(beams).collect::<Vec<_>>())
}

fn tree() -> Glb {
    let tier = |radius: f32, y| Shape::turned(&[(0.0, 0.0), (radius, 0.0), (0.0, radius * 1.5)], 7).at([0.0, y, 0.0]);
    Glb::of(
        "Tree",
        &[
            (Shape::turned(&[(0.16, 0.0), (0.11, 0.6)], 7), WOOD),
            (tier(0.7, 0.45), "#2f8f5b"),
            (tier(0.55, 1.0), "#3aa368"),
            (tier(0.38, 1.5), "#4ab877"),
        ],
    )
}

fn flag() -> Glb {
    let foot = Shape::turned(&[(0.35, 0.0), (0.28, 0.15), (0.0, 0.15)], 10);
    let mut flag = Glb::of(
        "Pole",
        &[
            (Shape::turned(&[(0.045, 0.0), (0.045, 2.3)], 10), CREAM),
            (ball(0.1).at([0.0, 2.35, 0.0]), GOLD),
            (foot, INK),
        ],
    );
    let half = [(Shape::rounded([0.54, 0.62, 0.04], 0.02).at([0.25, 0.0, 0.0]), CORAL)];
    let cloth = flag.node("Cloth", None, [0.04, 1.9, 0.0], &half);
    let tip = flag.node("Tip", Some(cloth), [0.5, 0.0, 0.0], &half);
    let turn = |y| [0.0, y, 0.0];
    flag.clip(
        "wave",
        1.3,
        &[(cloth, false, &[turn(14.0), turn(-14.0)]), (tip, false, &[turn(0.0), turn(30.0), turn(0.0), turn(-30.0)])],
    );
    flag
}

fn cloud() -> Glb {
    let puffs = [(1.3, [0.0, 0.4, 0.0]), (0.95, [-1.4, 0.1, 0.2]), (1.05, [1.3, 0.15, -0.1]), (0.7, [2.3, -0.05, 0.1])];
    Glb::of("Cloud", &puffs.map(|(radius, at)| (ball(radius).at(at), "#ffffff")))
}

pub fn all() -> [(&'static str, Glb); 7] {
    [
        ("hero", hero()),
        ("coin", coin()),
        ("island", island()),
        ("raft", raft()),
        ("tree", tree()),
        ("flag", flag()),
        ("cloud", cloud()),
    ]
}
