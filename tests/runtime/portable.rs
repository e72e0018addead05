//! A run gives the same bits on every machine, and a loop that would not is named.

use crate::support::{Folder, Ran, assert_has, luau};
use std::path::Path;

const SAMPLES: u32 = 3000;

type Formula = fn(f64) -> f64;

/// Each expression of `x`, which is between 0 and 1, with what it must give to the last bit.
const MATHS: [(&str, Formula); 19] = [
    ("math.sin(x * 20)", |x| libm::sin(x * 20.0)),
    ("math.cos(x * 20)", |x| libm::cos(x * 20.0)),
    ("math.tan(x * 20)", |x| libm::tan(x * 20.0)),
    ("math.asin(x)", libm::asin),
    ("math.acos(x)", libm::acos),
    ("math.atan(x * 20)", |x| libm::atan(x * 20.0)),
    ("math.atan2(x, 0.3)", |x| libm::atan2(x, 0.3)),
    ("math.sinh(x * 9)", |x| libm::sinh(x * 9.0)),
    ("math.cosh(x * 9)", |x| libm::cosh(x * 9.0)),
    ("math.tanh(x * 3)", |x| libm::tanh(x * 3.0)),
    ("math.exp(x * 20)", |x| libm::exp(x * 20.0)),
    ("math.log(x * 2)", |x| libm::log(x * 2.0)),
    ("math.log(x, 2)", libm::log2),
    ("math.log(x, 7)", |x| libm::log(x) / libm::log(7.0)),
    ("math.log10(x)", libm::log10),
    ("math.pow(x * 9, x)", |x| libm::pow(x * 9.0, x)),
    ("(x * 9) ^ 1.7", |x| libm::pow(x * 9.0, 1.7)),
    ("math.lerp(0.3, 9.1, x)", |x| 0.3 + (9.1 - 0.3) * x),
    ("vector.lerp(vector.one * 0.3, vector.one * 9.1, x).y", |x| f64::from(0.3 + (9.1f32 - 0.3) * x as f32)),
];

fn hash_of(formula: Formula) -> u32 {
    (1..SAMPLES)
        .map(|index| formula(f64::from(index) / f64::from(SAMPLES)).to_bits())
        .fold(0, |hash: u32, bits| hash.rotate_left(5) ^ bits as u32 ^ (bits >> 32) as u32)
}

#[test]
fn a_scripts_maths_is_that_of_one_library_whatever_the_processor_can_do() {
    let mut text = format!(
        "local bytes = buffer.create(8)
        local function show(name, formula)
            local hash = 0
            for index = 1, {SAMPLES} - 1 do
                buffer.writef64(bytes, 0, formula(index / {SAMPLES}))
                hash = bit32.bxor(bit32.lrotate(hash, 5), buffer.readu32(bytes, 0), buffer.readu32(bytes, 4))
            end
            print(name, hash)
        end
        function S:onStart()\n"
    );
    let mut expected = String::new();
    for (expression, formula) in MATHS {
        text += &format!("show({expression:?}, function(x) return {expression} end)\n");
        expected += &format!("{expression}\t{}\n", hash_of(formula));
    }
    let folder = Folder::with_script(&(text + "end"));
    for tunables in ["", "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX"] {
        let mut command = folder.command(Path::new(env!("CARGO_BIN_EXE_cuelight")), "run game --headless --frames 1");
        assert_eq!(Ran::of(command.env("GLIBC_TUNABLES", tunables)).succeeds(), expected, "with `{tunables}`");
    }
}

#[test]
fn an_old_handle_never_comes_to_mean_something_new() {
    luau(
        "local seen, count = {}, 0
        for _ = 1, 600 do
            local entity = Scene.create('Spark')
            local light = entity:addComponent('Light')
            for _, handle in { entity, entity.transform, light } do
                assert(not seen[handle], 'this handle has been given out before')
                seen[handle] = true
                count += 1
            end
            same(entity.name, 'Spark')
            same(light.entity, entity)
            entity:destroy()
            frames(1)
        end
        same(count, 1800)",
    );
}

/// Every loop here has a fixed order, apart from those on lines 12 and 15.
const LOOPS: &str = "function S:onUpdate()
    local byTable, byName, list = {}, { a = 1, b = 2 }, {}
    for index = 1, 200 do byTable[{}] = index list[index] = {} end
    for _ in byName do end for _ in pairs(list) do end for _ in { [self.entity] = 1, [self] = nil } do end
    for _ in ipairs(byTable) do end for _ in string.gmatch('do', '.') do end for _ in { [self] = 1 } do end
    for _ in function() for _ in list do end end do end
    local queue = { next = function() return 1 end }
    queue.next(byTable) next(byName)
    if Time.frame < 3 then return end
    local sum = 0
    for _, index in pairs(byTable) -- in no order
    do sum = (sum * 31 + index) % 1009 end
    self.entity.transform.position = vector.create(sum, 0, 0)
    next(byTable)
end";

#[test]
fn a_replay_that_drifts_names_the_loops_that_have_no_fixed_order() {
    let folder = Folder::with_script(LOOPS);
    folder.cuelight("run game --headless --frames 6 --record tape").succeeds();
    // The addresses may happen to repeat, so the recording is made to differ.
    let (mut recording, _) = cuelight_runtime::replay::Recording::open(&folder.beside("tape")).unwrap();
    recording.frames[3].checksum = recording.frames[2].checksum;
    folder.write("../tape", recording.to_bytes().unwrap());
    let ran = folder.cuelight("run game --headless --replay tape").fails_with(&["in frame 3"]);
    assert_has(&ran.err, "cause is the loop at hero.luau:12 or hero.luau:15, over a table whose keys are tables");

    recording.frames[2].checksum = recording.frames[1].checksum;
    folder.write("../tape", recording.to_bytes().unwrap());
    folder.cuelight("run game --headless --replay tape").fails_with(&["in frame 2", "no loop over a table"]);
}
