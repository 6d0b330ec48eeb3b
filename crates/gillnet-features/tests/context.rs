use gillnet_features::context::{HUB_NEIGHBOURS, Known};
use gillnet_features::{FeatureSet, Monitor, Values, Workspace};
use gillnet_ledger::{AccountId, Address, Label, Ledger, Transfer, U256, WEI_PER_ETH};

/// Accounts are numbered as their addresses sort, so from 0 without gaps they are their own ids.
fn ledger(links: impl IntoIterator<Item = (u32, u32)>) -> Ledger {
    let address = |number: u32| Address::from_word(U256::from(number).into());
    links
        .into_iter()
        .map(|(from, to)| Transfer::payment(address(from), address(to), WEI_PER_ETH, 1_600_000_000))
        .collect()
}

fn value(values: &Values, name: &str) -> f32 {
    let mut row = Vec::new();
    values.append_row(0, &mut row);
    row[values.features.iter().position(|feature| feature.name == name).unwrap()]
}

#[test]
fn a_shared_payee_counts_unless_it_is_a_hub() {
    for (others, near) in [(1, 1.0), (HUB_NEIGHBOURS as u32, 0.0)] {
        let (ledger, monitor) =
            (ledger([(0, 1)].into_iter().chain((0..others).map(|other| (2 + other, 1)))), Monitor::default());
        let workspace = Workspace::new(&ledger, &monitor);
        let known = Known::new(&workspace, [(AccountId(2), Label::Phishing)]);
        assert_eq!(value(&known.values(&workspace, &[AccountId(0)]), "payee_paid_by_phishing_count"), near);
        assert_eq!(value(&workspace.values(FeatureSet::Context, &[AccountId(0)]), "shared_cash_out_count"), near);
    }
}

#[test]
fn an_accounts_own_label_does_not_reach_its_values() {
    let (ledger, monitor) = (ledger([(0, 1), (1, 0), (2, 0), (0, 3), (4, 3), (2, 4)]), Monitor::default());
    let workspace = Workspace::new(&ledger, &monitor);
    let values = |own: Option<Label>| {
        let labels = own.map(|label| (AccountId(0), label)).into_iter().chain([(AccountId(4), Label::Phishing)]);
        Known::new(&workspace, labels).values(&workspace, &[AccountId(0)])
    };
    assert_eq!(value(&values(None), "payer_paid_phishing_count"), 1.0);
    assert_eq!([values(Some(Label::Phishing)), values(Some(Label::Benign))], [values(None), values(None)]);
}

#[test]
fn payers_and_payees_are_kept_apart_and_cycles_are_counted() {
    let (ledger, monitor) = (ledger([(0, 1), (1, 2), (2, 0), (3, 1), (4, 1)]), Monitor::default());
    let values = Workspace::new(&ledger, &monitor).values(FeatureSet::Context, &[AccountId(0)]);
    assert_eq!(
        [value(&values, "payer_payers_mean"), value(&values, "payee_payers_mean")],
        [1f32.ln_1p(), 3f32.ln_1p()]
    );
    assert_eq!([value(&values, "fan_out_payers"), value(&values, "fan_out_payees")], [1.0, 0.0]);
}

#[test]
fn a_payers_age_is_measured_at_the_payment_and_never_for_a_hub() {
    for (payees, age) in [(1, Some(1_000f32.ln_1p())), (HUB_NEIGHBOURS as u32, None)] {
        let pay = |to: u32, time| {
            let [from, to] = [1, to].map(|number| Address::from_word(U256::from(number).into()));
            Transfer::payment(from, to, WEI_PER_ETH, time)
        };
        let ledger: Ledger = (0..payees).map(|other| pay(2 + other, 5_000)).chain([pay(0, 6_000)]).collect();
        let values = Workspace::new(&ledger, &Monitor::default()).values(FeatureSet::Context, &[AccountId(0)]);
        assert_eq!(Some(value(&values, "payer_age_mean")).filter(|age| !age.is_nan()), age);
    }
}
