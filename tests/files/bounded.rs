//! Lists, text, rates of turn and synced values, in scenes and across changes of their types.

use proptest::prelude::{any, prop, proptest};
use tnx::prelude::*;

use crate::game::world;
use crate::migration::upgrade;

#[component(tier = Temporal)]
#[derive(Default)]
struct OldPack {
    name: ArrayString<12>,
    loot: ArrayVec<u8, 4>,
    marks: [i32; 2],
    spin: Angle,
}

#[entity]
#[derive(Default)]
struct MuleV1 {
    pack: OldPack,
}

#[component(tier = Temporal)]
#[derive(Default)]
struct NewPack {
    spin: TurnRate,
    marks: ArrayVec<i32, 5>,
    loot: ArrayVec<i64, 3>,
    name: ArrayString<7>,
}

#[entity]
#[derive(Default)]
#[was = "MuleV1"]
struct MuleV2 {
    pack: NewPack,
}

fn scene(text: &str) -> tnx::Result<World> {
    let mut world = world();
    world.load_scene_str("mule.toml", text).map(|_| world)
}

fn old_mule(pack: &str) -> tnx::Result<World> {
    scene(&format!("[[entity]]\ntype = 'MuleV1'\npack = {{ {pack} }}"))
}

#[test]
fn a_save_converts_them_or_names_what_no_longer_fits() {
    let old = old_mule("name = 'Zoë', loot = [3, 1], marks = [-4, 5], spin = -90").unwrap();
    let new = upgrade(&old, &["MuleV2"]).unwrap();
    let pack = new.iter::<MuleV2>().next().unwrap().1.pack;
    assert_eq!(
        (&*pack.name, &*pack.loot, &*pack.marks),
        ("Zoë", &[3, 1][..], &[-4, 5][..])
    );
    assert_eq!(pack.spin, TurnRate::from_degrees(fx!(-90)));
    for (pack, cause) in [
        (
            "name = 'Rocinante'",
            "pack.name` was saved with a length of 9",
        ),
        (
            "loot = [1, 2, 3, 4]",
            "pack.loot` was saved with a length of 4",
        ),
    ] {
        let refusal = upgrade(&old_mule(pack).unwrap(), &["MuleV2"]).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_scene_gives_any_rate_and_refuses_what_does_not_fit() {
    let world = scene("[[entity]]\ntype = 'MuleV2'\npack = { spin = 720, name = 'none' }").unwrap();
    let pack = world.iter::<MuleV2>().next().unwrap().1.pack;
    assert_eq!((pack.spin.to_degrees(), &*pack.name), (fx!(720), "none"));
    for (pack, cause) in [
        ("name = 'thirteen byte'", "at most 12 bytes"),
        ("loot = [1, 2, 3, 4, 5]", "at most 4"),
    ] {
        let refusal = old_mule(pack).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

proptest! {
    #[test]
    fn a_list_follows_a_vec_and_equal_lists_hash_alike(
        edits in prop::collection::vec((0..5, 0..6_usize, any::<u8>()), 0..30),
    ) {
        let (mut list, mut model) = (ArrayVec::<u8, 4>::new(), Vec::new());
        for (edit, at, item) in edits {
            match edit {
                0 | 1 => {
                    assert_eq!(list.insert(at, item), model.len() < 4);
                    if model.len() < 4 {
                        model.insert(at.min(model.len()), item);
                    }
                }
                2 => assert_eq!(list.remove(at), (at < model.len()).then(|| model.remove(at))),
                3 => assert_eq!(list.pop(), model.pop()),
                _ => {
                    list.retain(|own| *own < item);
                    model.retain(|own| *own < item);
                }
            }
            assert_eq!(*list, *model);
        }
        let hashes = [list, model[..].try_into().unwrap()].map(|loot| {
            let mut world = world();
            world.spawn(MuleV1 { pack: OldPack { loot, ..OldPack::default() } }).unwrap();
            world.hash()
        });
        assert_eq!(hashes[0], hashes[1]);
    }
}

#[construct]
#[derive(Default)]
struct BankV1 {
    gold: SyncVar<u32>,
    debts: SyncList<String>,
}

#[construct]
#[was = "BankV1"]
struct BankV2 {
    debts: SyncList<String>,
    vault: SyncVar<bool>,
    #[was = "gold"]
    coins: SyncVar<u32>,
}

#[construct]
struct MintV1 {
    gold: SyncVar<u32>,
}

#[construct]
#[was = "MintV1"]
struct MintV2 {
    gold: SyncVar<String>,
}

#[test]
fn synced_values_follow_their_names_and_a_new_type_is_refused() {
    let mut old = world();
    let debts = ["Ada".to_owned()].into_iter().collect();
    old.create(BankV1 {
        gold: 9.into(),
        debts,
    })
    .unwrap();
    let new = upgrade(&old, &["BankV2"]).unwrap();
    let (_, bank) = new.constructs::<BankV2>().next().unwrap();
    assert_eq!(
        (*bank.coins, *bank.vault, &*bank.debts[0]),
        (9, false, "Ada")
    );

    old.create(MintV1 { gold: 1.into() }).unwrap();
    let refusal = upgrade(&old, &["MintV2"]).unwrap_err();
    assert!(refusal.contains("`MintV2.gold` was saved as"), "{refusal}");
}
