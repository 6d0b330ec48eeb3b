// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.30;

import {Collection, Token} from "./Tokens.sol";

/// Trades one token for another, one for one.
contract Pool {
    function give(Token token, address to, uint256 amount) external {
        token.transfer(to, amount);
    }
}

/// The trader or a solver can send an order in.
contract Router {
    function swap(Pool pool, Token sold, Token bought, address trader, uint256 amount) external {
        sold.transferFrom(trader, address(pool), amount);
        pool.give(bought, trader, amount);
    }
}

contract Distributor {
    function airdrop(Token token, address[6] calldata winners, uint256 amount) external {
        for (uint256 i; i < 6; i++) {
            token.transferFrom(msg.sender, winners[i], amount);
        }
    }
}

/// Pays the artist a tenth of each sale.
contract Market {
    function buy(Collection collection, uint256 item, address payable artist) external payable {
        address seller = collection.ownerOf(item);
        collection.transferFrom(seller, msg.sender, item);
        (bool royalty,) = artist.call{value: msg.value / 10}("");
        (bool price,) = seller.call{value: address(this).balance}("");
        require(royalty && price);
    }
}

/// Keeps what is deposited: it comes back on another chain.
contract Bridge {
    function deposit(Token token, uint256 amount) external {
        token.transferFrom(msg.sender, address(this), amount);
    }

    function depositByPermit(Token token, address owner, uint256 amount, uint8 v, bytes32 r, bytes32 s) external {
        token.permit(owner, address(this), amount, v, r, s);
        token.transferFrom(owner, address(this), amount);
    }
}
