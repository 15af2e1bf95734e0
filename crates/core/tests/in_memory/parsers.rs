//! Seeded properties of everything that reads what a server or a person wrote.

use endue_core::endue::links;
use endue_core::identity::{Did, Key, Signer, card};
use endue_core::schema::{self, typescript};
use endue_core::{ApiKey, Json, KeyHeader};
use proptest::prelude::*;
use serde_json::{Value, json};

fn json_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-2..6_i64).prop_map(Value::from),
        "[abc#]{0,3}".prop_map(Value::from),
    ];
    let name =
        r"a|b|\$ref|type|items|properties|anyOf|allOf|required|not|if|then|enum|signatures|skills|name";
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map(name, inner, 0..4).prop_map(|members| members.into_iter().collect()),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn text_cut_at_any_utf16_unit_is_joined_exactly(text in "[a한😀\\\\u\"]{0,12}", cut in 0..24_usize) {
        let units: Vec<u16> = text.encode_utf16().collect();
        let (before, after) = units.split_at(cut.min(units.len()));
        let piece = |units: &[u16]| {
            let escapes: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
            json!(format!("\"{escapes}\"")).parse().unwrap()
        };
        prop_assert_eq!(json!([piece(before), piece(after)]).join(""), json!(text));
    }

    #[test]
    fn a_key_survives_its_files_however_they_are_saved(seed: [u8; 32], ending in r"\n|\r\n|\r|\\n| |", before in "\u{feff}?[ \n\"]{0,2}") {
        let key = Key::from_seed(&seed);
        let pem = format!("{before}{}", key.to_pem().replace('\n', &ending));
        prop_assert_eq!(Key::import(&pem).unwrap().public_key(), key.public_key());
        prop_assert_eq!(Key::import(&format!("\u{feff} {}\r\n", *key.to_jwk())).unwrap().public_key(), key.public_key());
    }

    #[test]
    fn a_damaged_key_file_is_never_quoted(cut in 0..110_usize, junk in "\\PC{0,3}") {
        for file in [crate::world::demo_key().to_pem(), crate::world::demo_key().to_jwk()] {
            let (before, after) = file.split_at(cut);
            let message = Key::import(&format!("{before}{junk}{}", after.split_at(3).1)).err().map(|error| error.to_string());
            prop_assert!(message.is_none_or(|message| !message.contains("AAECAw") && !message.contains("BAUGBw")));
        }
    }

    #[test]
    fn what_is_accepted_is_fit_for_a_header_or_a_url(text in "(did:web:|Bearer |https://)?(\\PC|[:/%.\r\n]){0,20}") {
        let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_graphic());
        prop_assert!(ApiKey::new(&text, KeyHeader::Bearer).iter().all(|key| is_plain(key.expose())));
        prop_assert!(Did::parse(&text).iter().all(|did| is_plain(did.document_url()) && !did.as_str().contains('"')));
        prop_assert!(links::parse_site(&text).iter().all(|(handle, _)| links::site(handle).is_some()));
    }

    #[test]
    fn any_document_can_stand_as_a_schema_or_a_card(document in json_value(), value in json_value()) {
        prop_assert!(schema::check(&document, &value).len() <= 20);
        prop_assert!(!typescript::type_of(&document, 0).is_empty());
        prop_assert_eq!(card::verify(&document, &crate::world::demo_key().public_key().to_jwk()), Ok(false));
    }
}
