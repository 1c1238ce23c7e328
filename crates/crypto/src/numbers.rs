//! Primes, and Diffie-Hellman over bare numbers. Every number is big-endian bytes.

use bindings::Callback;
use engine::{Bytes, Error, Scope, binding};
use foreign_types::ForeignType;
use openssl::bn::{BigNum, BigNumContext};
use openssl::dh::Dh;
use openssl::pkey::Params;

use crate::failure::{Result, check};
use crate::ffi;
use crate::job::{Input, Started, clear_errors, run};

fn number(bytes: &Input) -> Result<BigNum> {
    clear_errors();
    Ok(BigNum::from_slice(bytes)?)
}

#[binding]
fn generate_prime<'s>(
    scope: &mut Scope<'s, '_>,
    bits: i32,
    is_safe: bool,
    modulus: Option<Input>,
    remainder: Option<Input>,
    request: Option<Callback>,
) -> Started<'s> {
    let modulus = modulus.as_ref().map(number).transpose()?;
    let remainder = remainder.as_ref().map(number).transpose()?;
    // OpenSSL would search for ever.
    if let Some(modulus) = &modulus {
        if modulus.num_bits() > bits {
            return Err(Error::range_error("ERR_OUT_OF_RANGE", "invalid options.add"));
        }
        if remainder.as_ref().is_some_and(|remainder| remainder >= modulus) {
            return Err(Error::range_error("ERR_OUT_OF_RANGE", "invalid options.rem"));
        }
    }
    run(scope, request, move || {
        let mut prime = BigNum::new()?;
        prime.generate_prime(bits, is_safe, modulus.as_deref(), remainder.as_deref())?;
        Ok(Bytes(prime.to_vec()))
    })
}

#[binding]
fn check_prime<'s>(
    scope: &mut Scope<'s, '_>,
    candidate: Input,
    rounds: i32,
    request: Option<Callback>,
) -> Started<'s> {
    let candidate = number(&candidate)?;
    run(scope, request, move || {
        let mut context = BigNumContext::new()?;
        Ok(candidate.is_prime_fasttest(rounds, &mut context, true)?)
    })
}

/// Of RFC 2409 and RFC 3526. Each has the generator 2.
#[binding]
fn group_prime(name: &str) -> Result<Bytes> {
    let prime = match name.to_ascii_lowercase().as_str() {
        "modp1" => BigNum::get_rfc2409_prime_768(),
        "modp2" => BigNum::get_rfc2409_prime_1024(),
        "modp5" => BigNum::get_rfc3526_prime_1536(),
        "modp14" => BigNum::get_rfc3526_prime_2048(),
        "modp15" => BigNum::get_rfc3526_prime_3072(),
        "modp16" => BigNum::get_rfc3526_prime_4096(),
        "modp17" => BigNum::get_rfc3526_prime_6144(),
        "modp18" => BigNum::get_rfc3526_prime_8192(),
        _ => return Err(Error::plain("ERR_CRYPTO_UNKNOWN_DH_GROUP", "Unknown DH group").into()),
    };
    Ok(Bytes(prime?.to_vec()))
}

fn group(prime: &Input, generator: &Input) -> Result<Dh<Params>> {
    Ok(Dh::from_pqg(number(prime)?, None, number(generator)?)?)
}

#[binding]
fn dh_generate_prime(bits: u32, generator: u32) -> Result<Bytes> {
    clear_errors();
    Ok(Bytes(Dh::generate_params(bits, generator)?.prime_p().to_vec()))
}

/// The `DH_CHECK_*` flags.
#[binding]
fn dh_faults(prime: Input, generator: Input) -> Result<i32> {
    let (group, mut faults) = (group(&prime, &generator)?, 0);
    // SAFETY: the group is live.
    check(unsafe { ffi::DH_check(group.as_ptr(), &mut faults) })?;
    Ok(faults)
}

/// The private key, which is made unless it is given, and the public key.
#[binding]
fn dh_generate_keys(prime: Input, generator: Input, own: Option<Input>) -> Result<(Bytes, Bytes)> {
    let group = group(&prime, &generator)?;
    let pair = match own {
        Some(own) => group.set_private_key(number(&own)?)?,
        None => group.generate_key()?,
    };
    let public = pair.public_key().to_vec_padded(pair.prime_p().num_bytes())?;
    Ok((Bytes(pair.private_key().to_vec()), Bytes(public)))
}

#[binding]
fn dh_secret(prime: Input, generator: Input, own: Input, peer: Input) -> Result<Bytes> {
    let (peer, mut faults) = (number(&peer)?, 0);
    // The own public key plays no part.
    let pair = group(&prime, &generator)?.set_key(BigNum::new()?, number(&own)?)?;
    // SAFETY: both are live.
    check(unsafe { ffi::DH_check_pub_key(pair.as_ptr(), peer.as_ptr(), &mut faults) })?;
    let out_of_range = |message| Error::range_error("ERR_CRYPTO_INVALID_KEYLEN", message);
    match faults {
        0 => {}
        _ if faults & 1 != 0 => Err(out_of_range("Supplied key is too small"))?,
        _ if faults & 2 != 0 => Err(out_of_range("Supplied key is too large"))?,
        _ => Err(Error::range_error("ERR_CRYPTO_INVALID_KEYTYPE", "Invalid key type"))?,
    }
    let mut secret = vec![0; pair.prime_p().num_bytes() as usize];
    // SAFETY: the secret has the size of the prime.
    check(unsafe {
        ffi::DH_compute_key_padded(secret.as_mut_ptr(), peer.as_ptr(), pair.as_ptr())
    })?;
    Ok(Bytes(secret))
}
